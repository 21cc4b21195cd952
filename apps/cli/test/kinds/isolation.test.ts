import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COUNT, type Project } from "../harness.js";
import { committed, KINDS } from "./runs.js";

const worktree = true;
const KEY = [
  "-----BEGIN PRIVATE KEY-----",
  ...[..."ABCDEFGHIJKL"].map((c) => `${c}9x`.repeat(20)),
  "-----END PRIVATE KEY-----",
  "",
];

function addSubmodule(p: Project) {
  p.write({ "../module/lib.txt": "old\n" });
  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
    ["commit", "--quiet", "--message", "module"],
  ])
    p.git("-C", "../module", ...args);
  p.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", "../module", "module");
  p.git("commit", "--quiet", "--message", "submodule");
}

describe.concurrent.each(KINDS)("a $kind in a worktree", ({ args, step }) => {
  test("has all of the project, and loses nothing when it is applied", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, {
      ".gitignore": ".agent\n*.log\ndist\n",
      ".worktreeinclude": ".agent/\n",
      ".agent/rules": "rules\n",
    });
    addSubmodule(p);
    const agent = `set -e; test -z "$(git status --porcelain)"; cp .agent/rules code.txt; git commit -qam 'Top work'
      echo new >> module/lib.txt; git -C module commit -qam 'Module work'
      dd if=/dev/null of=model.bin bs=1048576 seek=101 2>/dev/null; echo found > notes.log; mkdir dist; touch dist/built`;
    const hook = { GIT_DIR: join(p.root, ".git"), GIT_INDEX_FILE: join(p.root, ".git/index"), GIT_WORK_TREE: p.root };
    const view = (await p.run([...args(p, { agent, worktree }), "--json"], { env: hook })).json();
    expect(view).toMatchObject({ status: "succeeded", hint: "dogged apply r", workspace: p.root });
    expect([p.git("status", "--porcelain"), p.git("log", "-1", "--format=%s")]).toEqual(["", "submodule\n"]);

    const applied = await p.run(["apply", "r"]);
    expect([applied.code, p.read("code.txt"), p.read("module/lib.txt")]).toEqual([0, "rules\n", "old\nnew\n"]);
    expect(statSync(join(p.root, "model.bin")).size).toBe(101 * 1024 * 1024);
    expect(applied.stderr).toMatch(/only copy of notes\.log\./);
    p.write({ "notes.log": readFileSync(join(view.worktree, "notes.log")) });
    expect((await p.run(["apply", "r"])).stderr).toContain("refs/dogged/");
    expect(existsSync(view.worktree)).toBe(false);
    expect(p.git("log", "--all", "--format=%s")).toContain("Top work");
    expect(p.git("-C", "module", "log", "--all", "--format=%s")).toContain("Module work");
  });

  test("settles a conflict by what the file holds, and by nothing else", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(args(p, { agent: "echo fixed > code.txt; echo clear > spec.md", worktree }));
    p.write({ "code.txt": "unfinished\n" });
    expect((await p.run(["apply", "r"])).code).toBe(3);
    p.write({ "code.txt": "unfinished\nand more\n" });
    utimesSync(join(p.root, "code.txt"), new Date(2e12), new Date(2e12));
    expect((await p.run(["apply", "r"])).code).toBe(3);
    p.git("stash", "--quiet");
    expect(await p.json("apply", "r")).toMatchObject({ conflicts: [] });
    expect([p.read("code.txt"), p.read("spec.md")]).toEqual(["fixed\n", "clear\n"]);
  });

  test("can be rewound, with a damaged store too, and gives an exact diff", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { "key.pem": KEY.join("\n") });
    p.write({
      "../stage/key.pem": KEY.with(6, "Z9y".repeat(20)).join("\n"),
      "../stage/blob": `\0\xff ghp_${"a1".repeat(18)}`,
    });
    const view = await p.json(
      ...args(p, { agent: 'cp "$STAGE/key.pem" "$STAGE/blob" .; echo new > code.txt', worktree }),
    );
    const { stdout: masked } = await p.run(["diff", "r"]);
    expect(masked).toMatch(/^# This diff is masked.*\n# Left out.*blob\n[\s\S]*\+new\n/);
    expect(masked).not.toMatch(/9x|9y|GIT binary patch/);
    p.write({ "../stage/masked": masked, "../stage/raw": (await p.run(["diff", "r", step, "--raw"])).stdout });
    expect(() => p.git("apply", "--include=code.txt", "../stage/masked")).toThrow();

    const id = p.git("rev-parse", "HEAD:code.txt").trim();
    const object = join(p.runDirectory("r"), "../../snapshots/objects", id.slice(0, 2), id.slice(2));
    rmSync(object);
    writeFileSync(object, "");
    expect((await p.json("rewind", "r", "start")).changes).toHaveLength(3);
    expect(readFileSync(join(view.worktree, "code.txt"), "utf8")).toBe("old\n");
    p.git("apply", "../stage/raw");
    expect([p.read("key.pem"), p.read("blob")]).toEqual([p.staged("key.pem"), p.staged("blob")]);
  });

  test("stops before any call if the project's dependencies are not there", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, {
      ".gitignore": "node_modules\n",
      "package.json": "{}",
      "pnpm-lock.yaml": "",
      "node_modules/lint/index.js": "",
    });
    const check = `node -e 'require("lint")' && test -e "$DOGGED_ARTIFACTS/note"`;
    const view = await p.json(...args(p, { agent: COUNT, check, worktree }));
    expect(view).toMatchObject({ status: "blocked", calls: 0, hint: expect.stringContaining("pnpm install") });
  });
});

describe.concurrent("worktrees", () => {
  const [goal, workflow] = KINDS.map(({ args }) => args);

  test("take a person's word on a conflict, in apply and in resume", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(goal(p, { agent: "echo fixed > code.txt", worktree }));
    p.write({ "code.txt": "mine\n" });
    await p.run(["apply", "r"]);
    expect(await p.json("apply", "r", "--keep")).toEqual({ id: "r", applied: [], conflicts: [] });
    const nodes = { a: { isolate: true, run: `echo node > code.txt; echo again > '${p.root}/code.txt'` } };
    p.write({ "../stage/flow.json": JSON.stringify({ nodes }) });
    expect(await p.json("run", "../stage/flow.json", "--id", "w")).toMatchObject({ reason: "merge-conflict" });
    expect(await p.json("resume", "w", "--keep")).toMatchObject({ status: "succeeded" });
    expect(p.read("code.txt")).toBe("again\n");
  });

  test("pass from a workflow to its rerun, which applies the work of both", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    const nodes = {
      a: { run: "echo a > a.txt", writes: "a.txt" },
      b: { needs: "a", run: 'test -e "$STAGE/go" && cp a.txt b.txt' },
    };
    p.write({ "../stage/flow.json": JSON.stringify({ nodes }) });
    expect(await p.json("run", "../stage/flow.json", "--worktree", "--id", "w")).toMatchObject({ status: "failed" });
    p.release();
    const rerun = await p.json("rerun", "w");
    expect([rerun.status, rerun.nodes.a.origin, p.exists("a.txt")]).toEqual(["succeeded", "w", false]);
    expect((await p.json("rewind", rerun.id, "b")).changes).toEqual([]);
    expect((await p.json("apply", "w")).error).toMatchObject({ hint: `dogged apply ${rerun.id}` });
    expect((await p.json("apply", rerun.id)).applied.map(({ path }) => path)).toEqual(["a.txt", "b.txt"]);
    expect(readdirSync(join(p.runDirectory("w"), "../../worktrees"))).toEqual([]);
  });

  test("are found damaged by doctor, which mends what has an intact copy", async ({ onTestFinished }) => {
    const p = committed(onTestFinished);
    await p.run(workflow(p, { agent: "echo new > code.txt" }));
    const ids = ["code.txt", "spec.md"].map((path) => p.git("hash-object", path).trim());
    p.write({ "code.txt": "newer\n" });
    for (const id of ids) {
      const object = join(p.runDirectory("r"), "../../snapshots/objects", id.slice(0, 2), id.slice(2));
      rmSync(object);
      writeFileSync(object, "junk");
    }
    const { findings } = await p.json("doctor");
    expect(findings.filter(({ area }) => area === "snapshots")).toMatchObject([
      { level: "note", message: expect.stringContaining("spec.md") },
      { level: "problem", message: expect.stringContaining("code.txt") },
    ]);
  });
});
