import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { foldRun, NO_RUN } from "../src/page/model/run.js";
import { foldRuns, NO_RUNS } from "../src/page/model/runs.js";
import { served } from "./served.js";

const FLOW = { a: { run: "true" }, b: { needs: "a", run: "test -e fixed" }, c: { needs: "b", run: "true" } };

test("a reader that reconnects gets each step that it missed, and none twice", async () => {
  const it = await served(onTestFinished, FLOW);
  const journal = async () => {
    const events = [];
    for await (const event of it.dogged.events({ id: "r" })) events.push(event);
    return events;
  };
  /** Reads to the journal's end, and drops the connection. */
  const read = async (path: string, headers = {}) => {
    const [end, messages] = [(await journal()).at(-1).seq, []];
    for await (const message of it.stream(path, headers)) if (messages.push(message) && message.id === `${end}`) break;
    return messages;
  };
  await it.dogged.run({ file: "flow.json", id: "r" });
  const before = await read("run?id=r&after=0");
  const { id } = before.at(-1);
  writeFiles(it.cwd, { fixed: "" });
  await it.dogged.resume({ id: "r" });

  const steps = (await journal()).filter(({ type }) => type === "step.started" || type === "step.finished");
  for (const after of [await read("run?id=r&after=0", { "last-event-id": id }), await read(`run?id=r&after=${id}`)]) {
    const changes = [...before, ...after].map(({ data }) => data);
    expect(changes.flatMap(({ marks }) => marks.map(({ seq }) => seq))).toEqual(steps.map(({ seq }) => seq));
    const run = foldRun(NO_RUN, changes);
    expect([run.view, ...run.nodes.values()].map(({ status }) => status)).toEqual(Array(4).fill("succeeded"));
    const ofB = [...run.steps.values()].filter(({ step }) => /^b(@2)?$/.test(step));
    expect(ofB.map(({ status }) => status)).toEqual(["failed", "succeeded"]);
  }
});

test("the list follows runs as they come, change and go", async () => {
  const it = await served(onTestFinished);
  const stream = it.stream("runs");
  let runs = NO_RUNS;
  const readUntil = async (status: string | undefined) => {
    do runs = foldRuns(runs, [(await stream.next()).value.data]);
    while (runs.byId.get("r")?.status !== status);
  };
  await readUntil(undefined);
  await it.dogged.run({ file: "flow.json", id: "r" });
  await readUntil("awaiting-approval");
  expect(runs.byId.get("r")).toMatchObject({ asks: "Go?", nodeCounts: { "awaiting-approval": 1 } });
  await it.call("cancel", { id: "r" });
  await readUntil("cancelled");
  await it.dogged.clear({ id: "r" });
  await readUntil(undefined);
  expect(runs.byId.size).toBe(0);
  await stream.return();
});

test("a stream that cannot go on says why, and a finished transcript says that it is over", async () => {
  const it = await served(onTestFinished, { a: { run: "printf 'one\\n\\nevent: end\\033[2J'" } });
  const all = async (path: string) => {
    const messages = [];
    for await (const message of it.stream(path)) messages.push(message);
    return messages;
  };
  expect(await all("run?id=r")).toMatchObject([{ event: "failure", data: { code: "unknown-run" } }]);
  const { artifacts } = await it.dogged.run({ file: "flow.json", id: "r" });
  expect(await all("run?id=r&after=x")).toMatchObject([{ event: "failure", data: { code: "invalid-input" } }]);
  expect(await all("logs?id=r&step=a")).toMatchObject([{ data: { text: "one\n\nevent: end" } }, { event: "end" }]);

  const events = [];
  for await (const { event, data } of it.stream("run?id=r")) {
    if (data.marks?.length) rmSync(join(artifacts, ".."), { recursive: true });
    events.push(event);
  }
  expect(events.at(-1)).toBe("failure");
});
