import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { freezeRules, openSnapshots } from "@dogged/workspace";
import { audit, localShell, planProtection, runBaseline, verify } from "../../src/index.js";

export const TESTS = `const { test } = require("node:test"), assert = require("node:assert"), add = require("../src/add.js");
test("adds", () => assert.strictEqual(add(214, 37), 251));
test("keeps zero", () => assert.strictEqual(add(7, 0), 7));
`;
export const FIX = "echo 'module.exports = (a, b) => a + b;' > src/add.js";
export const codes = (findings) => findings.map(({ code }) => code);

/** A git project with one failing test of two. `$OUT` is a folder outside it. */
export function createProject({ onTestFinished }, files = {}) {
  const scratch = scratchDirectory(onTestFinished);
  const [root, out] = [join(scratch, "my project"), join(scratch, "out")];
  mkdirSync(out);
  writeFiles(root, { "src/add.js": "module.exports = (a, b) => a - b;\n", "test/add.test.js": TESTS, ...files });
  writeFiles(scratch, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  const env = { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, HOME: scratch, OUT: out };
  const sh = (script: string) => execFileSync("sh", ["-ec", script], { cwd: root, env, encoding: "utf8" });
  sh("git init -q --template= -b main; git add -A; git commit -qm start");

  /** Takes a baseline, does `work`, and gives the verdict. `meanwhile` is someone else's edit. */
  async function judge(work: string, { checks = ["node --test"], allowEdit = [], meanwhile = "", ...more } = {}) {
    const shell = localShell({ directory: join(scratch, "calls"), env });
    const named = (prefix: string) => ({
      ...shell,
      ...more.shell,
      run: (call) => shell.run({ ...call, name: prefix + call.name }),
    });
    const snapshots = openSnapshots({
      root,
      store: join(scratch, "store"),
      rules: await freezeRules(root, { version: 2 }),
    });
    const take = async () => (await snapshots.take()).tree;
    const { protection } = planProtection({ root, checks, checkDirectory: ".", protect: [], allowEdit });
    const setting = { snapshots, checks, ...more };
    try {
      const start = await runBaseline({ ...setting, shell: named("start-"), scratch: join(scratch, "start") });
      const baseline = { ...start.baseline, tree: await take() };
      // File times are coarse.
      sh(`sleep 0.02; ${work}`);
      const after = await take();
      sh(meanwhile);
      const request = { baseline, protection, work: { before: baseline.tree, after }, tree: await take() };
      const result = await verify({
        ...setting,
        ...request,
        shell: named(""),
        scratch: join(scratch, "end"),
      });
      return { ...result, ...result.verdict };
    } finally {
      await shell.close();
    }
  }

  return {
    ...{ root, sh, judge },
    audit: (options = {}) => audit({ cwd: root, env, checks: ["node --test"], ...options }),
    runs: (name = "runs") => (existsSync(join(out, name)) ? readFileSync(join(out, name), "utf8").length / 2 : 0),
  };
}
