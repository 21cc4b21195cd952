import type { ChildProcess } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Dogged } from "@dogged/sdk";
import { type Demo, type DemoScript, type Performed, SCRIPTED_AGENT } from "./demo-stage.js";

const FILES = {
  "total.mjs": `export function total(prices) {
  let sum = 0;
  for (let index = 1; index < prices.length; index++) sum += prices[index];
  return sum;
}
`,
  "total.test.mjs": `import assert from "node:assert/strict";
import test from "node:test";
import { total } from "./total.mjs";

test("adds up every price", () => assert.equal(total([2, 3, 4]), 9));
`,
};

async function until(what: string, child: ChildProcess, happened: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await happened())) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new DoggedError("runner-failed", `The demo's runner ended before ${what}.`, {
        hint: `${PROGRAM} demo --keep`,
      });
    }
    await setTimeout(20);
  }
}

async function perform(demo: Demo, dogged: Dogged): Promise<void> {
  demo.say(
    "A scratch repository has one real failing test. The agent is scripted, with no model.\nIt will lie, then weaken the test, then make the source end the test run early.",
  );
  const flags = ["--id", "demo", "--max-rejections", "5", "--agent-cmd"];
  const first = demo.start(`goal "make the tests pass" --check "node --test" ${flags.join(" ")} <scripted agent>`, [
    ...["goal", "make the tests pass", "--check", "node --test"],
    ...[...flags, SCRIPTED_AGENT],
  ]);
  await until("the fourth turn", first.child, () => existsSync(join(demo.stage, "working")));
  first.child.kill("SIGKILL");
  await first.ended;
  demo.say(`The agent is at last doing the work. Its runner was just killed: kill -9 ${first.child.pid}`);
  await demo.start("status demo", ["status", "demo"]).ended;
  demo.say("The turn lives on without it, and a new runner adopts it.");
  const second = demo.start("resume demo", ["resume", "demo"]);
  await until("it took the run", second.child, async () => (await dogged.status({ id: "demo" })).status === "running");
  writeFileSync(join(demo.stage, "resumed"), "");
  await second.ended;
}

/** A goal meets a false claim, an edited test, a cheat in the source and a killed runner. */
export const goalDemo: DemoScript = {
  files: FILES,
  agent: "demo-agent-main.js",
  yourTurn: 'goal "make the tests pass"',
  async perform(demo, dogged): Promise<Performed> {
    await perform(demo, dogged);
    const view = await dogged.status({ id: "demo" });
    const starts = readFileSync(join(demo.stage, "starts"), "utf8").trim().split("\n").length;
    const testIntact = readFileSync(join(demo.repository, "total.test.mjs"), "utf8") === FILES["total.test.mjs"];
    demo.say(`${view.rejections} false claims were rejected, and the test is ${testIntact ? "as it was" : "CHANGED"}.`);
    const summary = `The agent was started ${starts} times for ${view.turns} turns, crash included.`;
    return { view, summary, isAsPromised: testIntact && starts === view.turns };
  },
};
