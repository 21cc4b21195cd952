import { timerStep } from "@dogged/core";
import { fakeClock, until } from "@dogged/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Admission } from "../src/run/admission.js";
import { project, statuses } from "./project.js";

/** `call: hold` stays at work until it is let go, or its run or node is stopped. */
function holding() {
  const held = new Map();
  const hold = (node) =>
    new Promise((resolve, reject) => {
      held.set(node.id, resolve);
      node.signal.addEventListener("abort", () => resolve());
      node.run.signal.addEventListener("abort", () => reject(node.run.signal.reason));
    }).finally(() => held.delete(node.id));
  const atWork = (...ids) => until(() => [...held.keys()].sort().join() === ids.join());
  return { work: { hold }, atWork, release: (id) => held.get(id)() };
}

test("the node with the longest path ahead starts first", async () => {
  const { run, calls } = await project();
  const nodes = { short: { call: "x" }, a: { call: "x" }, b: { call: "x", needs: "a" }, c: { call: "x", needs: "b" } };
  await run({ nodes }, { concurrency: 1 });
  expect(calls).toEqual(["a", "b", "short", "c"]);
});

test("a node starts the moment its needs are met, within the concurrency", async () => {
  const { work, atWork, release } = holding();
  const { start } = await project({}, { work });
  const hold = { call: "hold" };
  const { done } = await start({ concurrency: 2, nodes: { a: hold, b: hold, c: { ...hold, needs: "a" }, d: hold } });
  for (const [working, finished] of [
    ["a,b", "a"],
    ["b,d", "d"],
    ["b,c", "c"],
    ["b", "b"],
  ]) {
    await atWork(working);
    release(finished);
  }
  expect((await done).status).toBe("succeeded");
});

test("a writer has the workspace to itself, and the others share it", async () => {
  const { work, atWork, release } = holding();
  const { start } = await project({}, { work });
  const shared = { call: "hold", use: "shared" };
  const { done } = await start({
    nodes: { r1: shared, w1: { ...shared, writes: "a" }, w2: { ...shared, writes: "b" }, r2: shared },
  });
  for (const [working, finished] of [
    ["r1,r2", "r1"],
    ["r2", "r2"],
    ["w1", "w1"],
    ["w2", "w2"],
  ]) {
    await atWork(working);
    release(finished);
  }
  expect((await done).status).toBe("succeeded");
});

test("nodes are admitted by rank, and in order of arrival within a rank", async () => {
  const ranked = fc.asyncProperty(fc.array(fc.nat(5)), async (ranks) => {
    const [admission, slot, order] = [new Admission(1), { use: "none", slot: true }, []];
    await Promise.all(
      ranks.map((rank, index) => admission.enter(slot, rank).then(() => order.push(index) && admission.leave(slot))),
    );
    expect(order).toEqual([...ranks.keys()].sort((a, b) => ranks[b] - ranks[a]));
  });
  await fc.assert(ranked, { seed: 1 });
});

test("a failure skips only its descendants, and a false condition skips only its node", async () => {
  const view = await (await project()).run({
    nodes: {
      bad: { call: "fail" },
      child: { call: "x", needs: "bad" },
      grandchild: { call: "x", needs: "child" },
      constructor: { call: "no" },
      side: { call: "x", needs: "constructor", if: "nodes.constructor.output == 'yes'" },
      soft: { call: "fail", allowFailure: true },
      join: {
        call: "{{ nodes.side.status }}<{{ nodes.side.output }}>{{ nodes.soft.reason }}",
        needs: ["side", "soft"],
      },
    },
  });
  expect(view).toMatchObject({
    status: "failed",
    message: "2 succeeded, 2 failed, 3 skipped. bad: bad was told to fail.",
  });
  expect(view.nodes).toMatchObject({
    grandchild: { status: "skipped", reason: "failure" },
    side: { status: "skipped", reason: "condition" },
    soft: { status: "failed", allowed: true },
    join: { output: "skipped<>told-to" },
  });
});

test("of twenty parallel nodes, a resume runs only the one that failed", async () => {
  const flaky = (node) =>
    node.id === "n2" && node.try === 1 ? { status: "failed", reason: "x", message: "x" } : undefined;
  const { run, resume, calls } = await project({}, { work: { flaky } });
  const nodes = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`n${index}`, { call: "flaky" }]));
  await run({ nodes: { ...nodes, soft: { call: "fail", allowFailure: true } } });
  calls.length = 0;
  expect((await resume()).status).toBe("succeeded");
  expect(calls).toEqual(["n2"]);
});

test("retries wait out their delay, also through a pause, and then give up", async () => {
  const clock = fakeClock();
  const { start, runtime, calls } = await project({}, { clock });
  const first = await start({ nodes: { a: { call: "fail", retry: { times: 2, delay: "10s" } } } });
  const waits = () => until(async () => (await runtime.state("r")).waitingSteps === 1);
  await waits();
  await clock.advance(6000);
  first.pause();
  expect((await first.done).status).toBe("paused");
  const { done } = await runtime.resume("r");
  await waits();
  expect(calls).toHaveLength(1);
  await clock.advance(4000);
  await until(() => calls.length === 2);
  await waits();
  await clock.advance(10_000);
  expect(await done).toMatchObject({ status: "failed", nodes: { a: { tries: 3 } } });
});

test("cancelling marks started nodes cancelled and the rest skipped", async () => {
  const { work, atWork } = holding();
  const { start, runtime } = await project({}, { work });
  const nodes = {
    done: { call: "x" },
    busy: { call: "hold", needs: "done" },
    later: { call: "x", needs: "busy" },
    queued: { call: "x" },
  };
  const { done } = await start({ nodes: { ...nodes, last: { call: "x", needs: "later" } } }, { concurrency: 1 });
  await atWork("busy");
  await runtime.command("r", { type: "cancel" });
  expect(statuses(await done)).toEqual({
    done: "succeeded",
    busy: "cancelled",
    later: "skipped",
    queued: "skipped",
    last: "skipped",
  });
});

test("a cancelled node stays cancelled, whatever it then returns, and through a resume", async () => {
  const { work, atWork, release } = holding();
  const { start, runtime, resume } = await project({}, { work });
  const { done } = await start({ nodes: { a: { call: "hold" }, b: { call: "hold" }, c: { call: "x", needs: "a" } } });
  await atWork("a", "b");
  await runtime.command("r", { type: "cancel-node", node: "a" });
  await expect(runtime.command("r", { type: "cancel-node", node: "z" })).rejects.toMatchObject({
    code: "unknown-node",
  });
  await atWork("b");
  release("b");
  expect(statuses(await done)).toEqual({ a: "cancelled", b: "succeeded", c: "skipped" });
  expect(statuses(await resume())).toEqual({ a: "cancelled", b: "succeeded", c: "skipped" });
});

test("what a node kind throws fails its node alone, and nodes that touch no file take no snapshot", async () => {
  const work = {
    boom: () => Promise.reject(new Error("boom")),
    huge: async () => ({ status: "succeeded", output: "x".repeat(5_000_000) }),
    step: async (node) => ({ status: "succeeded", output: await node.step(timerStep, { until: 0 }) }),
  };
  const { run, data } = await project({}, { work });
  expect((await run({ nodes: { a: { call: "boom" }, b: { call: "huge" }, c: { call: "step" } } })).nodes).toMatchObject(
    {
      a: { status: "failed", message: "boom" },
      b: { status: "failed", reason: "output-too-large" },
      c: { output: { elapsed: true } },
    },
  );
  expect((await data()).trees).toEqual({});
});

test("reused records, feedback and a lineage are taken from the request", async () => {
  const work = {
    echo: async (node) => ({ status: "succeeded", output: node.render("{{ nodes.a.output }} ") + node.guidance }),
  };
  const { run, calls } = await project({}, { work });
  const rerun = {
    reused: { a: { status: "succeeded", output: "old", origin: "p" } },
    feedback: { b: "Mind this." },
    lineage: ["p"],
  };
  const view = await run({ nodes: { a: { call: "x" }, b: { call: "echo", needs: "a" } } }, rerun);
  expect(view).toMatchObject({ lineage: ["p"], nodes: { a: { origin: "p" }, b: { output: "old Mind this." } } });
  expect(calls).toEqual(["b"]);
});

test("a missing or unknown argument starts nothing", async () => {
  const { run, runtime } = await project();
  const flow = { args: { task: { required: true } }, nodes: { a: { call: "x" } } };
  await expect(run(flow, { args: { tsak: "x" } })).rejects.toThrow(/Did you mean "task"\?\n.*"task" is required/);
  expect((await runtime.list()).runs).toEqual([]);
});
