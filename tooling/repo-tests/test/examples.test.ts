import { execFile } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { blocksIn, DOCUMENTS } from "./documents.js";
import { DOGGED, ROOT } from "./workspace.js";

const AGENT = `#!/bin/sh
case $(cat) in
  *"This is a review"*|*"VERDICT"*) echo "VERDICT: approve";;
  *"GOAL: complete"*) touch fixed; echo "GOAL: complete";;
  *) case $DOGGED_STEP in implement) touch notes.txt;; esac; echo done;;
esac
`;

/** The names of the real agents stand for a shell script here, and `npm test` passes once that has made a file. */
const STAND_IN = { driver: "command", command: "./my-agent.sh" };
const CONFIG = { agent: "claude", checks: "npm test", agents: { claude: STAND_IN, pi: STAND_IN } };

function project(onFinished: OnFinished, files: Record<string, string> = {}) {
  const base = scratchDirectory(onFinished);
  const cwd = join(base, "project");
  writeFiles(cwd, { "my-agent.sh": AGENT, ".dogged/config.yaml": JSON.stringify(CONFIG), ...files });
  // The agents' names are taken, so that no program of the machine can answer to them.
  const agents = ["claude", "pi", "codex", "opencode", "gemini"].map((name) => [`bin/${name}`, "#!/bin/sh\nexit 1\n"]);
  const programs = { "bin/npm": "#!/bin/sh\ntest -e fixed\n", ...Object.fromEntries(agents) };
  writeFiles(base, programs);
  for (const file of ["project/my-agent.sh", ...Object.keys(programs)]) chmodSync(join(base, file), 0o755);
  symlinkSync(DOGGED, join(base, "bin/dogged"));
  symlinkSync(process.execPath, join(base, "bin/node"));
  const env = { PATH: `${base}/bin:/usr/bin:/bin`, HOME: base, TMPDIR: base, DOGGED_HOME: join(base, "state") };
  const sh = async (script: string) => {
    const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd, env }).catch((cause) => {
      throw new Error(`${cause}${cause.stdout}`, { cause });
    });
    return stdout;
  };
  return { sh, has: (path: string) => existsSync(join(cwd, path)) };
}

function block(page: string, language: string, text: string) {
  const found = blocksIn(page, language).find((code) => code.includes(text));
  if (!found) throw new Error(`${page} has no example with ${text}.`);
  return found;
}

describe.concurrent("the manual's examples run as they are written", () => {
  test("a goal in the background", async ({ onTestFinished }) => {
    const commands = block("README.md", "sh", "--detach").replace(/^npm install.*/m, "");
    expect(await project(onTestFinished).sh(commands)).toContain("fixed");
  });

  test("a shipped workflow that fails, is fixed by hand and is rerun", async ({ onTestFinished }) => {
    const commands = block("README.md", "sh", "run feature").replace("\n", " || touch fixed\n");
    expect(await project(onTestFinished).sh(commands)).toMatch(/ failed \(.* succeeded\n/s);
  });

  test("choosing an agent", async ({ onTestFinished }) => {
    const commands = block("docs/agents.md", "sh", "--agent-cmd").replaceAll("\n", "; rm fixed\n");
    expect((await project(onTestFinished).sh(commands)).match(/ succeeded\n/g)).toHaveLength(2);
  });

  test("a script", async ({ onTestFinished }) => {
    const { sh } = project(onTestFinished, { "flow.ts": block("docs/scripts.md", "ts", "// flow.ts") });
    expect(await sh(block("docs/scripts.md", "sh", "flow.ts"))).toContain("Approved in round 1");
  });

  test("a plugin with a setting and an operation", async ({ onTestFinished }) => {
    const { sh } = project(onTestFinished, {
      ".dogged/greet.mjs": block("docs/plugins.md", "js", "// .dogged/greet.mjs"),
      ".dogged/config.yaml": block("docs/plugins.md", "yaml", "greet.mjs"),
    });
    await sh(`mkdir node_modules; ln -s '${join(ROOT, "packages/sdk/node_modules/zod")}' node_modules/zod`);
    expect(await sh(block("docs/plugins.md", "sh", "dogged greet"))).toBe("ahoy Ada\n");
  });

  test("a CI job", async ({ onTestFinished }) => {
    const { sh, has } = project(onTestFinished);
    await sh(block("docs/operations.md", "sh", "--id ci"));
    expect([has("report.md"), has("run.dogged.gz")]).toEqual([true, true]);
  });

  test("an observer", async ({ onTestFinished }) => {
    const files = {
      ".dogged/announce.mjs": block("docs/plugins.md", "js", "announce"),
      "flow.yaml": "nodes: { a: { run: echo } }",
    };
    const { sh } = project(onTestFinished, { ...files, ".dogged/config.yaml": "plugins: [./announce.mjs]" });
    expect(await sh("dogged run flow.yaml --id one 2>&1")).toContain("one: succeeded");
  });

  const configs = DOCUMENTS.flatMap((page) => blocksIn(page, "yaml").map((code) => ({ page, code }))).filter(
    ({ code }) => !/^(nodes|recover|plugins):|^---/m.test(code),
  );

  test.for(configs)("a config of $page", async ({ code }, { onTestFinished }) => {
    const { sh } = project(onTestFinished, { ".dogged/config.yaml": code });
    const { findings } = JSON.parse(await sh("dogged doctor --json || true"));
    expect(findings).toContainEqual(expect.objectContaining({ area: "config", level: "ok" }));
  });
});
