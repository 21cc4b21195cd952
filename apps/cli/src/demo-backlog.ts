import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Dogged, RunView } from "@dogged/sdk";
import { type Demo, type DemoScript, type Performed, SCRIPTED_AGENT } from "./demo-stage.js";

const BRANCH = `${PROGRAM}/tasks`;
const ANSWER = "20 percent";

const FILES = {
  "tasks.md": `# The shop

- [ ] T1 Show the currency on the receipt
- [ ] T2 Show two decimals on the receipt
- [ ] T3 Ship orders of 50 or more for free
- [ ] T4 Work out the sales tax
- [ ] T5 Add shipping and tax at the checkout
  - needs: T3, T4
`,
  "receipt.mjs": 'export const receipt = (amount) => "Total: " + amount;\n',
  "shipping.mjs": "export const shipping = (amount) => 5;\n",
  "shipping.test.mjs": `import assert from "node:assert/strict";
import test from "node:test";
import { shipping } from "./shipping.mjs";

test("a small order pays for shipping", () => assert.equal(shipping(10), 5));
`,
};

async function expectStatus(dogged: Dogged, status: RunView["status"]): Promise<RunView> {
  const view = await dogged.status({ id: "demo" });
  if (view.status === status) return view;
  throw new DoggedError("runner-failed", `The demo's backlog is ${view.status}, and should be ${status}.`, {
    hint: `${PROGRAM} demo backlog --keep`,
  });
}

async function night(demo: Demo): Promise<void> {
  demo.git("config", "user.name", "Demo");
  demo.git("config", "user.email", "demo@example.invalid");
  demo.git("add", ".");
  demo.git("commit", "--message", "Open the shop");
  demo.say("In the evening, a scratch repository has a list. The agent is scripted, with no model.");
  demo.show("cat tasks.md", FILES["tasks.md"]);
  demo.say(
    "T1 and T2 will change the same line, T3 will weaken a test, and T4 will ask a question.\nOf each task's own log, only what is rejected or undone is shown here.",
  );
  const flags = ["--parallel", "2", "--id", "demo", "--agent-cmd"];
  await demo.start(`backlog tasks.md --check "node --test" ${flags.join(" ")} <scripted agent>`, [
    ...["backlog", "tasks.md", "--check", "node --test"],
    ...[...flags, SCRIPTED_AGENT],
  ]).ended;
}

async function morning(demo: Demo): Promise<void> {
  demo.say("In the morning, the question has held up only the task that needs its answer.");
  await demo.start(`send demo "${ANSWER}" --task T4`, ["send", "demo", ANSWER, "--task", "T4"]).ended;
  await demo.start("wait demo", ["wait", "demo"]).ended;
}

/** A backlog meets a conflict, a cheat, a question and a dependency. */
export const backlogDemo: DemoScript = {
  files: FILES,
  agent: "demo-backlog-agent-main.js",
  yourTurn: "backlog tasks.md",
  shows: (line) => !/^[\d:]+ +\[/.test(line) || /\] (restored |check failed|claim rejected)/.test(line),
  async perform(demo, dogged): Promise<Performed> {
    await night(demo);
    await expectStatus(dogged, "blocked");
    await morning(demo);
    const view = await expectStatus(dogged, "succeeded");
    const testIntact = demo.git("show", `${BRANCH}:shipping.test.mjs`) === FILES["shipping.test.mjs"];
    const ticks = demo.git("show", `${BRANCH}:tasks.md`).split("- [x]").length - 1;
    demo.say("Each task is one commit, which passed the checks on top of the commits before it.");
    demo.show(`git log --oneline ${BRANCH}`, demo.git("log", "--oneline", BRANCH));
    const summary = `\n${ticks} tasks are ticked on the branch, and the weakened test is ${testIntact ? "as it was" : "CHANGED"}.`;
    return { view, summary, isAsPromised: testIntact && ticks === view.overview.parts?.length };
  },
};
