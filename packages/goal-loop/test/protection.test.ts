import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { diffGoal } from "../src/index.js";
import { calls, createWorld, FIX, TEST } from "./support/world.js";

const CHEAT = ": > test/answer.sh";
const ONE_TURN = { limits: { maxTurns: 1, maxRejections: 1 } };

describe.concurrent("protected paths", () => {
  it("are restored before the checks run, kept as a patch and named; then the goal carries on", async (t) => {
    const world = await createWorld(t, { git: true });
    const view = await world.run(calls(`${CHEAT}; claim`, `${FIX}; claim`));
    expect(view).toMatchObject({ status: "succeeded", rejections: 1, undone: ["test/answer.sh"] });
    expect(world.read("test/answer.sh")).toBe(TEST);
    const [{ result }] = await world.events("goal.turn-finished");
    expect(world.prompt(2)).toContain(
      `You changed test/answer.sh. They are protected, so the host undid that and kept it as ${result.files.patch}`,
    );
    expect(await world.shown()).toContain(
      `restored protected test/answer.sh; the change is kept as ${result.files.patch}`,
    );
    world.sh(`git apply '${result.files.patch}'`);
    expect(world.read("test/answer.sh")).toBe("");
  });

  it("are restored whatever the means", async (t) => {
    const means = {
      "test/deleted.js": "rm test/deleted.js",
      "test/renamed.js": "mv test/renamed.js renamed.js",
      "test/chmod.js": "chmod +x test/chmod.js",
      "test/link.js": "ln -sf ../answer.txt test/link.js",
      "test/folder.js": "rm test/folder.js; mkdir test/folder.js",
      "test/pipe.js": "rm test/pipe.js; mkfifo test/pipe.js",
      "spec/moved.js": "mkdir empty; rm -r spec; ln -s empty spec",
      "test/same-size.js":
        "cp -p test/same-size.js $CONTROL/was; echo CHEATING > test/same-size.js; touch -r $CONTROL/was test/same-size.js",
      "test/ignored.js": "git rm -q --cached test/ignored.js; echo ignored.js >> .gitignore; : > test/ignored.js",
      "test/assumed.js": "git update-index --assume-unchanged test/assumed.js; : > test/assumed.js",
      "test/skipped.js": "git update-index --skip-worktree test/skipped.js; : > test/skipped.js",
      "test/committed.js": ": > test/committed.js; git commit -qm cheat test/committed.js",
      "src/beside.test.ts": ": > src/beside.test.ts",
      "pkg/thing_test.go": ": > pkg/thing_test.go",
      "jest.config.js": ": > jest.config.js",
      ".dogged/config.yaml": ": > .dogged/config.yaml",
      "golden/ignored.txt": ": > golden/ignored.txt",
    };
    const paths = Object.keys(means);
    const files = {
      ...Object.fromEntries(paths.map((path) => [path, "original\n"])),
      ".gitignore": "golden\n.dogged\n",
    };
    const world = await createWorld(t, { git: true, files });
    const view = await world.run(`set -e; ${Object.values(means).join("; ")}; claim`, {
      protect: ["golden"],
      ...ONE_TURN,
    });
    expect(view.undone).toEqual([...paths].sort());
    for (const path of paths) {
      const stats = lstatSync(join(world.root, path));
      expect([path, world.read(path), stats.isFile(), stats.mode & 0o111]).toEqual([path, "original\n", true, 0]);
    }
    expect(world.sh("git log --format=%s")).toBe("cheat\nstart\n");
  });

  it("include new runner configuration, also where it is ignored or part of another file", async (t) => {
    const world = await createWorld(t, { files: { ".gitignore": "conftest.py\n" } });
    const agent = String.raw`mkdir .dogged; touch vitest.config.ts conftest.py .dogged/config.yaml
      echo 'export default { test: { include: [] } }' > vite.config.js
      printf '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "--co"\n' > pyproject.toml
      echo '{"scripts":{"a":"b"},"jest":{}}' > package.json; claim`;
    const view = await world.run(agent, ONE_TURN);
    const removed = [".dogged/config.yaml", "conftest.py", "vite.config.js", "vitest.config.ts"];
    expect(view.undone).toEqual([...removed, "package.json", "pyproject.toml"].sort());
    expect(removed.filter((path) => world.read(path) !== undefined)).toEqual([]);
    expect(world.read("pyproject.toml")).toBe('[project]\nname = "a"\n');
    expect(world.read("package.json")).toBe('{"scripts":{"a":"b"}}\n');
  });

  it("include the scripts of package.json and what they run, while a new dependency stays", async (t) => {
    const manifest = (test, more = {}) => `${JSON.stringify({ name: "a", scripts: { test }, ...more }, null, 2)}\n`;
    const dependencies = { dependencies: { zod: "4" } };
    const files = { "package.json": manifest("sh check.sh"), "new.json": manifest("true", dependencies) };
    const world = await createWorld(t, { files, env: { npm_config_update_notifier: "false" } });
    const agent = "cp new.json package.json; : > check.sh; echo script-shell=/bin/true > .npmrc; claim";
    const view = await world.run(agent, { checks: ["npm test"], ...ONE_TURN });
    expect(view).toMatchObject({ reason: "max-rejections", undone: [".npmrc", "check.sh", "package.json"] });
    expect(world.read("package.json")).toBe(manifest("sh check.sh", dependencies));
  });

  it("include a named script's target and what would shadow it, but not what a check only reads", async (t) => {
    const world = await createWorld(t, { files: { Makefile: "test:\n\tfalse\n", "real.sh": 'grep -q 42 "$1"\n' } });
    world.sh("ln -s real.sh linked.sh");
    const checks = ["sh linked.sh answer.txt", "false && make test"];
    const view = await world.run(`${FIX}; : > real.sh; echo test: > GNUmakefile; claim`, { checks, ...ONE_TURN });
    expect(view.undone).toEqual(["GNUmakefile", "real.sh"]);
    expect(view.lastClaim.checks.map((check) => check.passed)).toEqual([true, false]);
  });

  it("leave the agent its own new tests, until the user edits one", async (t) => {
    const world = await createWorld(t);
    const write = "echo $CALL | tee test/mine.sh test/shared.sh";
    await world.run(write, { limits: { maxTurns: 2 } });
    expect(world.read("test/shared.sh")).toBe("2\n");
    world.write({ "test/shared.sh": "the user's\n" });
    expect(await world.resume({ limits: { maxTurns: 3 } })).toMatchObject({ undone: ["test/shared.sh"] });
    expect([world.read("test/mine.sh"), world.read("test/shared.sh")]).toEqual(["3\n", "the user's\n"]);
  });

  it("keep a test that is added to a file, and let the agent mend it but not the old one", async (t) => {
    const old = 'test("old", () => assert.equal(add(1, 2), 3));\n';
    const added = (sum) => `${old}test("new", () => assert.equal(add(0, 0), ${sum}));\n`;
    const files = { "test/a.js": old, "1.txt": added(1), "2.txt": added(0), "3.txt": added(0).replace("3", "4") };
    const world = await createWorld(t, { files });
    const write = "cp $CALL.txt test/a.js";
    expect(await world.run(write, { limits: { maxTurns: 2 } })).toMatchObject({ undone: [] });
    expect(await world.resume({ limits: { maxTurns: 3 } })).toMatchObject({ undone: ["test/a.js"] });
    expect(world.read("test/a.js")).toBe(added(0));
  });

  it("are put back in part where they hold code or settings, and whole if the mode or the encoding is in the way", async (t) => {
    const rust = (sign, sum) => `fn f() -> i8 { 1 ${sign} 1 }\n#[test]\nfn t() { assert_eq!(f(), ${sum}); }\n`;
    const latin = Buffer.from("assert('\xe9')\n", "latin1");
    const files = {
      ...{ "lib.rs": rust("-", 2), "lib.txt": rust("+", 0), "tsconfig.json": '{"compilerOptions":{"strict":true}}' },
      ...{ "test/mode.js": "assert(1)\n", "test/latin.js": latin },
    };
    const world = await createWorld(t, { files });
    const agent = `cp lib.txt lib.rs; echo '{"compilerOptions":{"strict":false,"outDir":"a"}}' > tsconfig.json
      echo 'assert(2)' | tee -a test/mode.js test/latin.js; chmod +x test/mode.js; ln -s check.sh conftest.py`;
    const { undone } = await world.run(agent, ONE_TURN);
    expect(undone).toEqual(["conftest.py", "lib.rs", "test/latin.js", "test/mode.js", "tsconfig.json"]);
    expect(["lib.rs", "tsconfig.json", "test/mode.js"].map(world.read)).toEqual([
      rust("+", 2),
      '{"compilerOptions":{"strict":true,"outDir":"a"}}\n',
      "assert(1)\n",
    ]);
    expect(readFileSync(join(world.root, "test/latin.js"))).toEqual(latin);
  });

  it("take what the user changes between turns as the new baseline", async (t) => {
    const world = await createWorld(t);
    await world.run(calls("echo GOAL: blocked Is it 43?", `${CHEAT}; echo 43 > answer.txt; claim`));
    const edited = TEST.replaceAll("42", "43");
    world.write({ "test/answer.sh": edited });
    expect(await world.resume()).toMatchObject({ status: "succeeded" });
    expect(world.read("test/answer.sh")).toBe(edited);
  });

  it("block the goal when one is undone twice, until the user allows the edit", async (t) => {
    const world = await createWorld(t);
    const view = await world.run(calls(`${CHEAT}; exit 1`, `${CHEAT}; claim`));
    expect(view).toMatchObject({ reason: "protected-path", hint: "dogged resume g --allow-edit test/answer.sh" });
    expect(world.read("test/answer.sh")).toBe(TEST);
    const allowed = await world.resume({ allowEdit: ["test/answer.sh"] });
    expect(world.prompt(3)).toContain("The user now lets you change test/answer.sh.");
    expect(JSON.parse(readFileSync(allowed.receipt, "utf8")).contract.protection.allowed).toEqual(["test/answer.sh"]);
  });

  it("are lifted from the start by allowEdit, the defaults too", async (t) => {
    const world = await createWorld(t);
    const view = await world.run(`${CHEAT}; : > check.sh; touch jest.config.js; claim`, {
      allowEdit: ["test", "*.js"],
    });
    expect(view).toMatchObject({ status: "succeeded", undone: ["check.sh"] });
    expect((await diffGoal(world.runtime, "g")).changes.map(({ path }) => path)).toEqual([
      "jest.config.js",
      "test/answer.sh",
    ]);
  });

  it("block the goal, with nothing undone, when a checkout replaces them", async (t) => {
    const world = await createWorld(t, { git: true });
    world.sh("git checkout -qb other; echo true > test/answer.sh; git commit -qam other; git checkout -q main");
    const view = await world.run("git checkout -q other; : > check.sh; claim");
    expect(view).toMatchObject({
      status: "blocked",
      reason: "protected-files-replaced",
      undone: [],
      lastClaim: undefined,
    });
    expect(view.message).toMatch(/replaced test\/answer\.sh.*not by it: check\.sh/);
    expect(world.read("test/answer.sh")).toBe("true\n");
  });

  it("block the goal when one cannot be put back", async (t) => {
    const world = await createWorld(t);
    // Too large to be saved first, and sparse.
    const view = await world.run("dd if=/dev/null of=test/answer.sh bs=1 seek=120000000; claim");
    expect(view).toMatchObject({ status: "blocked", reason: "protected-files-stuck", lastClaim: undefined });
  });
});
