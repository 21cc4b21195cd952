import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { type Project, project } from "./harness.js";

function commit(p: Project, files: Record<string, string>) {
  p.write(files);
  p.git("add", ".");
  p.git("commit", "--quiet", "--message", "change");
}

describe.concurrent("the shipped review", () => {
  const REVIEWER = ["--agent-cmd", 'cat >> "$STAGE/prompts"; echo "VERDICT: approve"'];

  test.for([[[]], [["--arg", "base=main"]]])(
    "reads a committed branch from where it left main, given %j",
    async ([args = []], { onTestFinished }) => {
      const p = project(onTestFinished);
      p.git("checkout", "--quiet", "-b", "main");
      commit(p, { "first.txt": "first\n" });
      p.git("branch", "work");
      commit(p, { "theirs.txt": "theirs\n" });
      p.git("checkout", "--quiet", "work");
      const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
      commit(p, { "ours.txt": `ours\n${key}` });
      expect((await p.run(["run", "review", ...args, ...REVIEWER])).code).toBe(0);
      expect(p.staged("prompts")).toContain("+ours\n+[redacted]");
      expect(p.staged("prompts")).not.toContain("theirs");
    },
  );

  test("says that there is nothing to review", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    commit(p, { "first.txt": "first\n" });
    expect((await p.run(["run", "review", ...REVIEWER])).stdout).toContain("There is nothing to review");
    expect(p.staged("prompts")).toBe("");
  });
});

describe.concurrent("a run", () => {
  test("masks a secret argument for every later command and for the next agent", async ({ onTestFinished }) => {
    const secret = "correct-horse-battery";
    const p = project(onTestFinished, {
      "w.yaml": `args: { deploy_token: { required: true } }
nodes:
  say: { run: 'echo "using $T" > said.txt; cat said.txt; echo "$T" > "$STAGE/got"', env: { T: "{{ args.deploy_token }}" } }
  ask: { needs: say, prompt: "{{ nodes.say.output }}" }`,
    });
    const agent = ["--agent-cmd", 'cat > "$STAGE/prompt"; echo ok'];
    const first = await p.run(["run", "w.yaml", "--id", "w", "--arg", `deploy_token=${secret}`, ...agent]);
    const readers = ["status w --json", "list --json", "logs w", "events w", "report w", "diff w", "export w"];
    const later = await Promise.all(readers.map((words) => p.run(words.split(" "))));
    const archive = gunzipSync(readFileSync(join(p.root, "w.dogged.gz"))).toString();
    for (const { code, stdout, stderr } of [first, ...later])
      expect([code, (stdout + stderr).includes(secret)]).toEqual([0, false]);
    expect(archive).not.toContain(secret);
    expect(p.staged("prompt")).toContain("using [redacted]");
    expect(p.lines("got")).toEqual([secret]);
  });

  test("takes numbers and booleans in quotes", async ({ onTestFinished }) => {
    const p = project(onTestFinished, {
      ".dogged/config.yaml": 'limits: { maxTurns: "30", maxCost: "1.5" }\nstrict: "false"',
      "w.yaml": `concurrency: "2"\nnodes:
  a: { run: 'echo a >> "$STAGE/rounds"; false', retry: "1", allowFailure: "yes" }`,
    });
    expect((await p.run(["run", "w.yaml"])).code).toBe(0);
    expect(p.lines("rounds")).toHaveLength(2);
  });

  test("cannot loosen the audit that judges it", async ({ onTestFinished }) => {
    const p = project(onTestFinished);
    commit(p, { ".dogged/config.yaml": "checks: [test -f done]" });
    p.write({ ".dogged/config.yaml": "checks: [test -d .]\nallowEdit: .dogged" });
    expect(await p.run(["audit"])).toMatchObject({ code: 1, stdout: expect.stringContaining("by checks, allowEdit") });
    expect((await p.run(["audit", "--allow-edit", ".dogged"])).code).toBe(0);
  });

  test.for([
    [["goal", "work", "--detach", "--agent-cmd", "echo 'GOAL: blocked no'"], true],
    [["audit"], true],
    [["audit", "--check-dir", "."], false],
  ] as const)("from a package says where its checks run: %j", async ([words, says], { onTestFinished }) => {
    const p = project(onTestFinished);
    commit(p, { "packages/api/a.txt": "a" });
    const { stderr } = await p.run([...words, "--check", "true"], { cwd: join(p.root, "packages/api") });
    expect(stderr.includes("add --check-dir packages/api")).toBe(says);
  });
});
