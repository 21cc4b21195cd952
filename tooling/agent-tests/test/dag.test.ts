import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelScript, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, type Sandbox, startDogged, steps } from "../src/index.js";

const CODE = "export const add = (a, b) => a + b;\n";
const FILES = {
  "add.test.mjs": 'import assert from "node:assert";\nimport { add } from "./add.mjs";\nassert.equal(add(2, 3), 5);\n',
};
const RUN = [
  "run",
  "feature",
  "--arg",
  "task=Write add.mjs",
  "--arg",
  "check=node --test",
  "--agent",
  "pi",
  "--id",
  "f",
];

/** Answers by role. Each answer depends on the one before having reached the prompt. */
async function featureSandbox(holdImplementer: boolean) {
  const asked: string[] = [];
  const script: ModelScript = (request) => {
    const role = /# Your role: (\S+)/.exec(request.system)?.[1] ?? "";
    const prompt = request.messages[0]?.text ?? "";
    if (request.messages.length === 1) asked.push(`${role} ${request.tools.includes("write") ? "writes" : "reads"}`);
    const after = (needle: string, text: string) => ({
      text: prompt.includes(needle) ? text : "Something is missing.",
    });
    if (role === "explorer") return { text: "Only add.test.mjs exists." };
    if (role === "planner") return after("Only add.test.mjs exists.", "Create add.mjs.");
    if (role === "implementer") {
      const tool = sandbox.program.write(join(sandbox.project, "add.mjs"), CODE);
      return steps({ tool, hold: holdImplementer }, after("Create add.mjs.", "Wrote it."))(request);
    }
    if (prompt.includes("review of the design")) return after("Create add.mjs.", "Sound.\nVERDICT: approve");
    return after("Wrote it.", JSON.stringify({ verdict: "approve", evidence: ["add.mjs:1"] }));
  };
  const sandbox: Sandbox = await agentSandbox("pi", { script, files: FILES }, onTestFinished);
  onTestFinished(async () => {
    await startDogged(sandbox, "cancel", "f").finished;
  });
  return { sandbox, asked };
}

async function expectFeature({ sandbox, asked }, ...args: string[]) {
  const { code, stdout, stderr } = await startDogged(sandbox, ...args, "--json").finished;
  expect(code, stdout + stderr).toBe(0);
  const view = JSON.parse(stdout);
  expect(view).toMatchObject({ status: "succeeded", message: "6 succeeded.", calls: 5 });
  expect(view.nodes.implement).toMatchObject({ output: "Wrote it.", changed: ["add.mjs"], tokens: 220 });
  expect(view.nodes.review.output).toMatchObject({ verdict: "approve", evidence: ["add.mjs:1"] });
  expect(readFileSync(join(sandbox.project, "add.mjs"), "utf8")).toBe(CODE);
  expect(asked).toEqual(["explorer reads", "planner reads", "reviewer reads", "implementer writes", "reviewer reads"]);
}

test("pi takes the feature workflow from exploring to an approved review", async () => {
  await expectFeature(await featureSandbox(false), ...RUN);
});

test("pi's turn in the feature workflow is adopted when the runner is killed", async () => {
  const feature = await featureSandbox(true);
  const running = startDogged(feature.sandbox, ...RUN);
  await until(() => feature.asked.includes("implementer writes"));
  running.process.kill("SIGKILL");
  await running.finished;
  feature.sandbox.model.release();
  await expectFeature(feature, "resume", "f");
});
