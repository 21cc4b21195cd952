import { join } from "node:path";
import type { OnFinished } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { blocksIn, DOCUMENTS } from "./documents.js";
import { readersShell } from "./readers-shell.js";
import { ROOT } from "./workspace.js";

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
  const all = { "my-agent.sh": AGENT, ".dogged/config.yaml": JSON.stringify(CONFIG), ...files };
  return readersShell(onFinished, all, { npm: "#!/bin/sh\ntest -e fixed\n" });
}

function block(page: string, language: string, text: string) {
  const found = blocksIn(page, language).find((code) => code.includes(text));
  if (!found) throw new Error(`${page} has no example with ${text}.`);
  return found;
}

describe.concurrent("the manual's examples run as they are written", () => {
  test("a shipped workflow that fails, is fixed by hand and is rerun", async ({ onTestFinished }) => {
    const commands = block("docs/dags.md", "sh", "run feature").replace("\n", " || touch fixed\n");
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
