import { openPayloads, runPaths } from "@dogged/core";
import { expect, it } from "vitest";
import { CHECK, calls, createWorld, FIX } from "./support/world.js";

/** What each attempt came to, by `step#attempt`. */
async function summariesOf({ runtime }) {
  const { project, registry } = runtime.host;
  const payloads = openPayloads(runPaths(project, "g"));
  const summaries = {};
  let started = { stepType: "", input: undefined };
  for await (const { event } of runtime.events("g")) {
    if (event.type === "step.started") started = event;
    if (event.type !== "step.finished") continue;
    const type = registry.stepType(started.stepType);
    const [result, input] = [await payloads.load(event.result), await payloads.load(started.input)];
    summaries[`${event.step}#${event.attempt}`] = type.summarize?.(type.result.parse(result), type.input.parse(input));
  }
  return summaries;
}

it("says what each step of a goal came to", async (t) => {
  const world = await createWorld(t);
  const verdicts = ["echo Maybe.", "echo Explain it.; echo VERDICT: request-changes"];
  const agent = calls(
    "exit 9",
    `${FIX}; claim`,
    ...verdicts,
    "echo GOAL: blocked How?",
    "claim",
    "echo VERDICT: approve",
  );
  await world.run(agent, { judge: true });
  const { receipt } = await world.resume();
  expect(await summariesOf(world)).toMatchObject({
    "checks-0#1": {
      status: "failed",
      category: "command-failed",
      texts: [{ name: `check ${CHECK}`, text: expect.stringMatching(/expected 42\s+in the test/) }],
    },
    "turn-1#1": { status: "failed", category: "crashed", message: expect.stringContaining("exit code 9") },
    "turn-1#2": {
      status: "succeeded",
      changed: ["answer.txt"],
      texts: [
        { name: "prompt", text: world.prompt(2) },
        { name: "answer", text: "I did it.\nGOAL: complete" },
      ],
    },
    "checks-1#1": { status: "succeeded" },
    "judge-1#1": { status: "failed", category: "invalid-output" },
    "judge-1#2": { status: "failed", category: "changes-requested", message: "Explain it." },
    "turn-2#1": { status: "blocked", message: "How?", changed: [] },
    "judge-3#1": { status: "succeeded" },
    "receipt-3#1": { status: "succeeded", files: { receipt } },
  });
});
