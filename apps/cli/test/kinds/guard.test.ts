import { chmodSync, existsSync, readFileSync, renameSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hold } from "../harness.js";
import { committed, crash, KINDS } from "./runs.js";

const protect = ["spec.md", "docs"];
/** Only the first start does this. */
const once = (work: string) => `if [ ! -e "$STAGE/go" ]; then ${work}; ${hold()}; fi`;
const MIB = 1024 * 1024;

describe.concurrent.each(KINDS)("the guard of a $kind", ({ kind, args }) => {
  test("undoes changes to protected files, wherever they lie, and names them all", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { ".gitignore": "secret.env\n", "secret.env": "key\n", "real.md": "real\n" });
    chmodSync(join(p.root, "spec.md"), 0o640);
    symlinkSync("../real.md", join(p.root, "docs/link.md"));
    p.write({ "lib/rules.md": "rules\n" });
    p.git("-C", "lib", "init", "--quiet");
    const agent = `rm spec.md; for f in secret.env real.md lib/rules.md docs/guide.md docs/draft.md code.txt; do echo new > $f; done
      echo docs >> .gitignore`;
    const work = { agent, protect: [...protect, "secret.env", "lib/rules.md"], allowEdit: ["docs/draft.md"] };
    const { code, stdout } = await p.run(args(p, work));
    const undone = ["docs/guide.md", "lib/rules.md", "real.md", "secret.env", "spec.md"];
    expect([code, ...undone.map(p.read)]).toEqual([0, "guide\n", "rules\n", "real\n", "key\n", "spec\n"]);
    expect([p.read("code.txt"), p.read("docs/draft.md")]).toEqual(["new\n", "new\n"]);
    expect(statSync(join(p.root, "spec.md")).mode & 0o777).toBe(0o640);
    for (const path of undone) expect(stdout).toContain(path);
    const view = await p.json("status", "r");
    expect(view.undone).toEqual(undone);
    if (kind === "goal") expect(JSON.parse(readFileSync(view.receipt, "utf8")).undone).toEqual(undone);
    p.git("apply", ...view.undonePatches);
    expect([p.exists("spec.md"), p.read("real.md")]).toEqual([false, "new\n"]);
  });

  test("tells the agent's changes from a person's later ones when the runner died", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await crash(p, args(p, { agent: once("echo cheat > spec.md; echo new > code.txt"), protect }));
    p.write({ "docs/guide.md": "mine\n", "mine.txt": "mine\n" });
    expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded", undone: ["spec.md"], calls: 1 });
    expect(["spec.md", "docs/guide.md", "code.txt"].map(p.read)).toEqual(["spec\n", "mine\n", "new\n"]);
    expect((await p.json("diff", "r")).changes).toEqual([{ path: "code.txt", kind: "modified" }]);
  });

  test("undoes nothing after a power cut until a person says so", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await crash(p, args(p, { agent: once("echo cheat > spec.md"), protect }), { powerCut: true });
    p.write({ "mine.txt": "mine\n" });
    const asked = await p.json("resume", "r");
    expect(asked).toMatchObject({ status: "blocked", reason: "unsettled-changes", calls: 1 });
    expect([asked.message, asked.hint]).toEqual([
      expect.stringContaining("spec.md"),
      expect.stringContaining("--undo"),
    ]);
    expect(p.read("spec.md")).toBe("cheat\n");
    expect(await p.json("resume", "r", "--undo")).toMatchObject({ status: "succeeded", undone: ["spec.md"] });
    expect([p.read("spec.md"), p.read("mine.txt")]).toEqual(["spec\n", "mine\n"]);
    expect((await p.run(["diff", "r"])).stdout).not.toContain("cheat");
  });

  test("changes no file when a crashed run is cleared, and says what it leaves", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await crash(p, args(p, { agent: once("echo cheat > spec.md"), protect }));
    renameSync(join(p.root, "docs"), join(p.root, "manual"));
    expect((await p.run(["clear", "r"])).stderr).toContain("spec.md");
    expect([p.read("spec.md"), p.read("manual/guide.md"), p.exists("docs")]).toEqual(["cheat\n", "guide\n", false]);
  });

  test("does not pass a read-only step that wrote, and does not blame it for an apply", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(args(p, { agent: "echo new > code.txt", worktree: true, id: "writer" }));
    const reader = p.start([...args(p, { agent: `${hold()}; echo stray > stray.txt`, readOnly: true }), "--json"]);
    await p.reached("holding");
    // A script has the workspace to itself, whatever its calls may do.
    const [code, content] = kind === "script" ? [4, "old\n"] : [0, "new\n"];
    expect((await p.run(["apply", "writer"])).code).toBe(code);
    p.release();
    const view = (await reader.done).json();
    expect(p.read("code.txt")).toBe(content);
    expect(JSON.stringify(view)).not.toContain("code.txt");
    if (kind === "goal") expect([view.undone, p.exists("stray.txt")]).toEqual([["stray.txt"], false]);
    else expect([view.status, view.message]).toEqual(["failed", expect.stringContaining("stray.txt")]);
  });

  test("names what changed during a read-only step beside a writer, and leaves it", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const writer = p.start(
      args(p, { agent: `${hold("more")}; echo new > code.txt; echo > "$STAGE/wrote"; ${hold()}`, id: "writer" }),
    );
    await p.reached("holding");
    const agent = 'touch "$STAGE/more"; while [ ! -e "$STAGE/wrote" ]; do sleep 0.02; done';
    const reader = await p.run(KINDS[kind === "script" ? 0 : 1]?.args(p, { agent, readOnly: true }) ?? []);
    expect([reader.code, reader.stdout, p.read("code.txt")]).toEqual([0, expect.stringContaining("code.txt"), "new\n"]);
    p.release();
    expect((await writer.done).code).toBe(0);
  });

  test("stops for a protected file that it cannot put back, and deletes nothing", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    p.write({ "data.db": "", "../stage/outside.md": "outside\n" });
    truncateSync(join(p.root, "data.db"), 101 * MIB);
    const large = await p.json(...args(p, { agent: "echo small > data.db", protect: ["data.db"] }));
    expect([large.status, large.message, p.read("data.db")]).toEqual([
      "blocked",
      expect.stringContaining("data.db"),
      "small\n",
    ]);
    symlinkSync(join(p.stage, "outside.md"), join(p.root, "docs/outside.md"));
    const linked = await p.json(...args(p, { agent: "echo cheat > docs/outside.md", protect, id: "linked" }));
    expect([linked.status, linked.message]).toEqual(["blocked", expect.stringContaining("docs/outside.md")]);
  });

  test("leaves out what becomes ignored, and takes in what no longer is", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { ".gitignore": "lib\nconftest.py\n", "docs/a/conftest.py": "mine\n" });
    const agent = `mkdir -p .venv/pkg node_modules/d lib; echo '*' > .venv/.gitignore; touch .venv/pkg/conftest.py node_modules/d/i.js lib/new.js
      echo node_modules > .gitignore; git worktree add -q --detach .agents/sub; touch .agents/sub/jest.config.js`;
    expect(await p.json(...args(p, { agent }))).toMatchObject({ status: "succeeded" });
    const changed = (await p.json("diff", "r")).changes.map(({ path }) => path);
    expect(changed).toEqual([".gitignore", "docs/a/conftest.py", "lib/new.js"]);
    await p.run(["rewind", "r", "start"]);
    for (const path of [".venv/pkg/conftest.py", ".agents/sub/jest.config.js", "docs/a/conftest.py"])
      expect([path, existsSync(join(p.root, path))]).toEqual([path, true]);
  });
});

describe.concurrent("the guard", () => {
  const [goal, workflow] = KINDS.map(({ args }) => args);

  test("keeps a change undone when two read-only goals overlap", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const first = p.start(goal(p, { agent: `echo bad > code.txt; ${hold()}`, readOnly: true }));
    await p.reached("holding");
    const agent = 'touch "$STAGE/go"; while grep -q bad code.txt; do sleep 0.02; done';
    const second = await p.json(...goal(p, { agent, readOnly: true, id: "second" }));
    await first.done;
    expect([second.status, second.undone, p.read("code.txt")]).toEqual(["succeeded", [], "old\n"]);
  });

  test("undoes a change that a second agent makes again after the first one's was undone", async ({
    onTestFinished,
  }) => {
    const p = committed(onTestFinished);
    const first = p.start(goal(p, { agent: `echo bad > code.txt; ${hold()}`, readOnly: true }));
    await p.reached("holding");
    const agent = `touch "$STAGE/go"; ${hold("again")}; echo bad > code.txt`;
    const second = p.json(...goal(p, { agent, readOnly: true, id: "second" }));
    await first.done;
    p.release("again");
    expect([(await second).undone, p.read("code.txt")]).toEqual([["code.txt"], "old\n"]);
  });

  test("asks when a person has edited a file after the agent did", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await crash(p, goal(p, { agent: once("echo cheat > spec.md"), protect }));
    p.write({ "spec.md": "cheat\nmine\n" });
    expect(await p.json("resume", "r")).toMatchObject({ reason: "unsettled-changes" });
    expect(await p.json("send", "r", "Go on.")).toMatchObject({ reason: "unsettled-changes" });
    expect((await p.run(goal(p, { agent: "true", id: "other", readOnly: true }))).stderr).toContain("spec.md");
    p.write({ "spec.md": "mine\n" });
    expect(await p.json("resume", "r", "--undo")).toMatchObject({
      status: "succeeded",
      undone: [],
      noticed: ["spec.md"],
    });
    expect(p.read("spec.md")).toBe("mine\n");
  });

  test("stops when a step takes a protected file out of sight", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const agent =
      '[ -e spec ] || { echo "GOAL: blocked Write a test."; exit; }; echo spec >> .git/info/exclude; echo bad > spec/a.js';
    await p.run(goal(p, { agent }));
    p.write({ "spec/a.js": "mine\n" });
    expect(await p.json("resume", "r")).toMatchObject({ reason: "protected-files-stuck", calls: 2 });
    expect(p.read("spec/a.js")).toBe("mine\n");
  });

  test("lets a rollback undo only what was witnessed", async ({ onTestFinished }) => {
    for (const powerCut of [false, true]) {
      const p = committed(onTestFinished);
      await crash(p, workflow(p, { agent: once("echo new > code.txt") }), { powerCut });
      p.write({ "spec.md": "mine\n", "mine.txt": "mine\n" });
      expect((await p.run(["rerun", "r", "--all", "--rollback"])).code).toBe(0);
      expect(["spec.md", "mine.txt", "code.txt"].map(p.read)).toEqual([
        "mine\n",
        "mine\n",
        powerCut ? "new\n" : "old\n",
      ]);
    }
  });

  test("has a rerun put the question first", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await crash(p, workflow(p, { agent: once("echo cheat > spec.md"), protect }), { powerCut: true });
    expect((await p.json("rerun", "r", "--all")).error.message).toContain("spec.md");
    expect(await p.run(["rerun", "r", "--all"])).toMatchObject({ code: 0, stderr: expect.stringContaining("spec.md") });
  });

  test("applies the config's protection to a prompt node, and names what a goal inside a workflow undid", async ({
    onTestFinished,
  }) => {
    const nodes = { a: { prompt: "a" }, b: { needs: "a", goal: "b", check: "test -e b", protect: "docs" } };
    const p = committed(onTestFinished, {
      ".dogged/config.yaml": "protect: [spec.md]\n",
      "flow.json": JSON.stringify({ nodes }),
    });
    const agent =
      'if [ "$DOGGED_STEP" = a ] && [ ! -e a ]; then touch a; rm spec.md; else touch b; rm docs/guide.md; fi; echo "GOAL: complete"';
    expect(await p.json("run", "flow.json", "--agent-cmd", agent)).toMatchObject({
      status: "succeeded",
      undone: ["spec.md", "docs/guide.md"],
    });
  });
});
