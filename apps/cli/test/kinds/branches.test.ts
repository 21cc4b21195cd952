import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COUNT, hold, type Project } from "../harness.js";
import { committed, KINDS, staged } from "./runs.js";

const CHECK = "grep -q new code.txt";
const CONFIG = { ".dogged/config.yaml": `checks: ["${CHECK}"]\n` };
const FIX = `${COUNT}; echo new > code.txt`;
const [GOAL] = KINDS;

const git = (p: Project, ...args: string[]) => p.git(...args).trim();
const filesOf = (p: Project, range: string) => git(p, "diff", "--name-only", range).split("\n");
const subjects = (p: Project, range: string) => git(p, "log", "--format=%s", range).split("\n");
const trailer = (p: Project, name: string, ref = "fix") =>
  git(p, "log", "-1", `--format=%(trailers:key=${name},valueonly)`, ref);
const start = (p: Project, kind, agent: string, ...more: string[]) =>
  p.json(...kind.args(p, { agent, check: CHECK }), ...more);

function hook(p: Project, name: string, script: string) {
  p.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(p.root, ".git/hooks", name), 0o755);
}

/** Commits files to a branch that is not checked out. */
function commitTo(p: Project, branch: string, files: Record<string, string>) {
  p.git("switch", "-q", ...(git(p, "branch", "--list", branch) ? [] : ["-c"]), branch);
  p.write(files);
  p.git("add", "--all");
  p.git("commit", "-qm", `by hand on ${branch}`);
  p.git("switch", "-q", "-");
  return git(p, "rev-parse", branch);
}

describe.concurrent.each(KINDS)("a $kind with --branch", (kind) => {
  test("commits on top of the agent's commits, and leaves the user's checkout, index and branches alone", async (t) => {
    const p = committed(t.onTestFinished, CONFIG);
    const base = commitTo(p, "release", { "release.txt": "1\n" });
    p.write({ "spec.md": "staged\n" });
    p.git("add", "spec.md");
    p.write({ "spec.md": "unstaged\n", "draft.txt": "mine\n" });
    const state = () => [
      readFileSync(join(p.root, ".git/index"), "hex"),
      ...["spec.md", "draft.txt", "code.txt", ".git/HEAD"].map(p.read),
      git(p, "for-each-ref").replace(/^.*refs\/heads\/fix\/it\n/m, ""),
    ];
    const before = state();
    const agent = `cat spec.md draft.txt > "$STAGE/seen"; env > "$STAGE/env"; echo own > own.txt; git add own.txt; git commit -qm own; ${FIX}`;
    const args = [...kind.args(p, { agent, check: CHECK }), "--branch", "fix/it", "--base", "release", "--json"];

    const view = (await p.run(args, { env: { GH_TOKEN: "token-of-the-forge", COPY: "x token-of-the-forge" } })).json();

    const delivery = { branch: "fix/it", commit: git(p, "rev-parse", "fix/it"), verified: true };
    expect(view).toMatchObject({ status: "succeeded", delivery, hint: "git merge fix/it" });
    expect(state()).toEqual(before);
    expect(p.staged("seen")).toBe("spec\n");
    expect(p.staged("env")).not.toContain("token-of-the-forge");
    expect(git(p, "rev-parse", "fix/it~2")).toBe(base);
    expect(subjects(p, "release..fix/it")[1]).toBe("own");
    expect(filesOf(p, "release..fix/it")).toEqual(["code.txt", "own.txt"]);
    expect(git(p, "log", "-1", "--format=%an <%ae>", "fix/it")).toBe("test <test@example.com>");
    expect(trailer(p, "Dogged-Run", "fix/it")).toBe("r");
    expect(trailer(p, "Dogged-Receipt", "fix/it")).toMatch(/^[\da-f]{40}$/);
    expect(git(p, "worktree", "list").split("\n")).toHaveLength(1);
  });

  test("has an agent mend what the hooks refuse, and verifies what they change", async (t) => {
    const p = committed(t.onTestFinished, CONFIG);
    hook(
      p,
      "pre-commit",
      'test -e licence.txt || { echo "a licence is missing"; exit 1; }; echo "new, tidy" > code.txt',
    );
    hook(p, "commit-msg", 'grep -q "^fix: " "$1" || { echo "begin with fix:"; exit 1; }');
    const agent = `case "$(cat)" in
      *"a licence is missing"*) echo MIT > licence.txt;;
      *"begin with fix:"*) echo "fix: the code" > "$DOGGED_ARTIFACTS/commit-subject.txt";;
      *) ${FIX};; esac`;

    // Only a goal's earlier work counts as a change, so elsewhere the claim for the new subject is sent back once.
    const calls = kind === GOAL ? 3 : 4;
    expect(await start(p, kind, agent, "--branch", "fix")).toMatchObject({ status: "succeeded", calls });
    expect(subjects(p, "HEAD..fix")).toEqual(["fix: the code"]);
    expect(git(p, "show", "fix:code.txt", "fix:licence.txt")).toBe("new, tidy\nMIT");
  });

  test("is shipped from the workspace without the user's other files, and only once", async (t) => {
    const p = committed(t.onTestFinished, CONFIG);
    p.write({ "spec.md": "mine\n" });
    await start(p, kind, FIX);
    p.write({ "later.txt": "mine\n" });
    const status = git(p, "status", "--porcelain");

    const { delivery, outstanding } = await p.json("ship", "r", "--branch", "fix");
    expect(outstanding).toBeUndefined();

    expect(delivery).toEqual({ branch: "fix", commit: git(p, "rev-parse", "fix"), verified: true });
    expect(filesOf(p, "HEAD..fix")).toEqual(["code.txt"]);
    expect(await p.json("ship", "r")).toMatchObject({ status: "succeeded", delivery });
    expect(subjects(p, "HEAD..fix")).toHaveLength(1);
    expect([git(p, "status", "--porcelain"), p.lines("starts").length]).toEqual([status, 1]);
  });
});

describe.concurrent("--branch", () => {
  test("refuses what cannot be delivered before an agent starts", async (t) => {
    const p = committed(t.onTestFinished);
    const codeOf = async (...more: string[]) => (await start(p, GOAL, FIX, ...more)).error?.code;
    expect(await codeOf("--branch", git(p, "branch", "--show-current"))).toBe("branch-checked-out");
    expect(await codeOf("--branch", "fix", "--base", "nowhere")).toBe("unknown-commit");
    expect(await codeOf("--pr")).toBe("missing-remote");
    p.write({ "../.gitconfig": "[user]\nuseConfigOnly = true\n" });
    expect(await codeOf("--branch", "fix")).toBe("cannot-commit");
    expect([p.lines("starts"), await p.json("list")]).toEqual([[], []]);
  });

  test("moves an existing branch forward, with a signed commit", async (t) => {
    const p = committed(t.onTestFinished);
    const found = commitTo(p, "fix", { "earlier.txt": "1\n" });
    const keygen = execFileSync("sh", ["-c", "command -v ssh-keygen"], { encoding: "utf8" }).trim();
    const key = join(p.stage, "key");
    execFileSync(keygen, ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    const signers = staged(p, "signers", `test@example.com ${p.staged("key.pub")}`);
    const settings = { "commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": key };
    for (const setting of Object.entries({
      ...settings,
      "gpg.ssh.program": keygen,
      "gpg.ssh.allowedSignersFile": signers,
    }))
      p.git("config", ...setting);

    await start(p, GOAL, `test -e earlier.txt && { ${FIX}; }`, "--branch", "fix", "--worktree");

    expect(git(p, "log", "-1", "--format=%P %G?", "fix")).toBe(`${found} G`);
  });

  test("stops when someone has moved the branch meanwhile, and merges the two on a resume", async (t) => {
    const p = committed(t.onTestFinished);
    const running = start(p, GOAL, `${hold()}; ${FIX}`, "--branch", "team/fix");
    await p.reached("holding");
    const theirs = commitTo(p, "team/fix", { "theirs.txt": "1\n" });
    p.release();
    expect(await running).toMatchObject({ status: "blocked", reason: "branch-moved" });
    expect(git(p, "rev-parse", "team/fix")).toBe(theirs);

    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded", calls: 1 });
    expect(filesOf(p, "HEAD..team/fix")).toEqual(["code.txt", "theirs.txt"]);
    expect(git(p, "rev-parse", "team/fix^2")).toBe(theirs);
  });

  test("never commits a hook's change that fails the checks", async (t) => {
    const p = committed(t.onTestFinished);
    hook(p, "pre-commit", "echo broken > code.txt");
    const agent = `case "$(cat)" in *"cannot be committed"*) echo "GOAL: blocked The hook breaks it."; exit;; esac; ${FIX}`;
    const view = await start(p, GOAL, agent, "--branch", "fix");
    expect(view).toMatchObject({ status: "blocked", message: expect.stringContaining("After a commit hook changed") });
    expect([view.delivery, git(p, "branch", "--list", "fix")]).toEqual([undefined, ""]);
  });

  test("says so of work that no check has passed on", async (t) => {
    const p = committed(t.onTestFinished);
    const view = await start(p, KINDS[1], FIX, "--branch", "fix");
    expect(view).toMatchObject({
      status: "succeeded",
      delivery: { verified: false },
      concerns: [{ code: "unverified" }],
    });
    expect(trailer(p, "Dogged-Receipt")).toBe("none (not verified)");
  });

  test("says so of a goal that was forced, and makes no branch before that", async (t) => {
    const p = committed(t.onTestFinished, CONFIG);
    const agent = 'echo half > code.txt; echo "GOAL: blocked I give up."; exit';
    expect(await start(p, GOAL, agent, "--branch", "fix")).toMatchObject({ status: "blocked" });
    expect((await p.json("ship", "r")).error.code).toBe("not-succeeded");
    expect(git(p, "branch", "--list", "fix")).toBe("");
    await p.run(["force", "r", "complete", "--reason", "It will do."]);
    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded", delivery: { verified: false } });
    expect([git(p, "show", "fix:code.txt"), trailer(p, "Dogged-Receipt")]).toEqual(["half", "none (not verified)"]);
  });

  test("commits a workflow's recovery once, and its rerun on top", async (t) => {
    const p = committed(t.onTestFinished);
    const nodes = {
      work: { prompt: "work", role: "implementer" },
      verify: { needs: "work", run: "grep -q 2 code.txt" },
    };
    const file = staged(p, "flow.json", JSON.stringify({ recover: 1, nodes }));
    const agent = `${COUNT}; wc -l < "$STAGE/starts" >> code.txt; echo done`;
    const view = await p.json("run", file, "--agent-cmd", agent, "--branch", "fix");
    expect(view).toMatchObject({ status: "succeeded", delivery: { commit: git(p, "rev-parse", "fix") } });
    expect([subjects(p, "HEAD..fix").length, git(p, "show", "fix:code.txt")]).toEqual([1, "old\n1\n2"]);

    expect(await p.json("rerun", view.id, "--from", "work")).toMatchObject({ status: "succeeded" });
    expect(git(p, "rev-parse", "fix~")).toBe(view.delivery.commit);
    expect([git(p, "show", "fix:code.txt"), p.read("code.txt")]).toEqual(["old\n1\n2\n3", "old\n"]);
  });
});

describe.concurrent("ship", () => {
  test("takes a run's work from its worktree, with the agent's commits", async (t) => {
    const p = committed(t.onTestFinished);
    await start(p, GOAL, `echo own > own.txt; git add own.txt; git commit -qm own; ${FIX}`, "--worktree");
    expect(await p.json("ship", "r")).toMatchObject({ status: "succeeded", delivery: { branch: "dogged/r" } });
    expect(subjects(p, "HEAD..dogged/r")).toEqual(["work", "own"]);
    expect([filesOf(p, "HEAD..dogged/r"), p.read("code.txt")]).toEqual([["code.txt", "own.txt"], "old\n"]);
  });

  test("stops at work that needs an uncommitted file, and goes on once that is committed", async (t) => {
    const p = committed(t.onTestFinished);
    p.write({ "needed.txt": "1\n" });
    await p.json(...GOAL.args(p, { agent: FIX, check: `${CHECK} && test -e needed.txt` }));
    expect(await p.json("ship", "r", "--branch", "fix")).toMatchObject({ status: "blocked", reason: "checks-fail" });
    expect([git(p, "branch", "--list", "fix"), git(p, "worktree", "list").split("\n").length]).toEqual(["", 1]);
    p.git("add", "needed.txt");
    p.git("commit", "-qm", "needed");
    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded", calls: 1 });
    expect(filesOf(p, "HEAD..fix")).toEqual(["code.txt"]);
  });

  test("pushes to a remote that is on no forge, and merges what is there only on a resume", async (t) => {
    const p = committed(t.onTestFinished);
    const remote = join(p.stage, "remote.git");
    p.git("init", "-q", "--bare", remote);
    p.git("remote", "add", "origin", remote);
    const theirs = commitTo(p, "other", { "theirs.txt": "1\n" });
    p.git("push", "-q", "origin", "other:fix");
    await start(p, GOAL, FIX, "--branch", "fix");
    expect(await p.json("ship", "r", "--pr")).toMatchObject({ status: "blocked", reason: "remote-diverged" });
    expect(git(p, "-C", remote, "rev-parse", "fix")).toBe(theirs);

    const view = await p.json("resume", "r");
    expect(view).toMatchObject({ status: "succeeded", message: expect.stringContaining("no pull request was opened") });
    expect(git(p, "-C", remote, "rev-parse", "fix", "fix^2")).toBe(`${view.delivery.commit}\n${theirs}`);
  });
});
