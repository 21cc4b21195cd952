import { expect, test } from "vitest";
import { z } from "zod";
import { family } from "./family.js";

const concern = (message) => ({ code: "special-case", path: "src/a.js", line: 3, message });

/** Gives each list in turn, under one key. */
const raise = {
  name: "raise",
  input: z.array(z.array(z.string())),
  result: z.null(),
  async run(lists, attempt) {
    for (const list of lists) attempt.concerns(attempt.step, list.map(concern));
    return null;
  },
};
const raising =
  (...lists) =>
  async (node) =>
    void (await node.step(raise, lists));

/** Stands in for the goal loop. */
const goal = {
  ...{ name: "goal", input: z.any(), event: z.never(), stateVersion: 1, initial: () => ({}), reduce: (data) => data },
  prepare: async () => ({ input: {}, title: "goal", writes: false }),
  async drive(run) {
    await run.step({ step: "verify", attempt: 1 }, raise, [["of the goal"]]);
    return { status: "succeeded" };
  },
};
const plugins = [{ name: "concerns", stepTypes: [raise], runKinds: [goal] }];

test("a step replaces its concerns, and they are recorded once, masked and as plain text", async () => {
  const work = {
    a: raising(["old"], ["same", "key sk-very-secret-1234 \u001b[31mred"], ["same", "key sk-very-secret-1234 red"]),
    b: raising([], ["same", "same"]),
    c: raising(["withdrawn"], []),
  };
  const it = await family({}, { plugins, work, env: { API_KEY: "sk-very-secret-1234" } });
  const view = await it.run({ nodes: { a: { call: "a" }, b: { call: "b", needs: "a" }, c: { call: "c" } } });
  expect(view.concerns).toEqual([concern("same"), concern(expect.stringMatching(/^key \[\w+\] red$/))]);
  const steps = [];
  for await (const { event } of it.runtime.events("r")) if (event.type === "step.concerned") steps.push(event.step);
  expect(steps.sort()).toEqual(["a", "a", "b", "c", "c"]);
});

test("there is a bound on how many are kept, and the rest are counted", async () => {
  const it = await family({}, { plugins, work: { a: raising(Array.from({ length: 300 }, (_, at) => `${at}`)) } });
  const { concerns } = await it.run({ nodes: { a: { call: "a" } } });
  expect([concerns.length, concerns.at(-1).message]).toEqual([200, "101 more concerns were not recorded."]);
});

test("a goal node's concerns are its workflow's, and reruns keep those of the nodes that they reuse", async () => {
  const said = ["of the first try"];
  const it = await family({}, { plugins, work: { a: raising(["of a"]), b: (node) => raising(said.splice(0))(node) } });
  const nodes = { g: { goal: "Do it", readOnly: true }, a: { call: "a", needs: "g" }, b: { call: "b", needs: "a" } };
  const kept = [concern("of the goal"), concern("of a")];
  expect((await it.run({ nodes })).concerns).toEqual([...kept, concern("of the first try")]);
  expect((await it.data()).nodes.g.details.concerns).toEqual([concern("of the goal")]);
  expect((await it.rerun({ from: ["b"] })).concerns).toEqual(kept);
  expect((await it.rerun({ from: ["b"] })).concerns).toEqual(kept);
});
