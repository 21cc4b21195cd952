import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { post } from "../../src/store/inbox.js";
import { createWorld, HELD, isAlive, stepOf, typed } from "./world.js";

const send = (text) => ({ type: "send", text });
const blocked = { drive: async () => ({ status: "blocked", reason: "question" }) };

describe("commands", () => {
  it("applies a request once while a runner is at work, and asks nobody to wake it", async () => {
    const world = await createWorld();
    const { done } = await world.start({ stages: [[HELD]] });
    const answers = await Promise.all([1, 2, 3].map(() => world.runtime.command("r", send("a"), { requestId: "one" })));
    world.open("go");
    expect(answers).toEqual(Array(3).fill({ wake: false }));
    expect((await done).told).toEqual(["a"]);
  });

  it("applies each of many simultaneous requests once with no runner", async () => {
    const world = await createWorld();
    await (await world.start({}, {}, world.runtimeWith({ kind: blocked }))).done;
    const texts = [..."abcd", ..."abcd"];
    const answers = await Promise.all(texts.map((text) => world.runtime.command("r", send(text), { requestId: text })));
    expect(answers).toEqual(Array(8).fill({ wake: true }));
    expect((await world.runtime.status("r")).told.sort()).toEqual([..."abcd"]);
    expect(readdirSync(world.paths().inbox)).toEqual([]);
    await expect(world.runtime.command("r", send("other"), { requestId: "a" })).rejects.toMatchObject({
      code: "request-id-conflict",
    });
  });

  it("applies a request once when the runner dies between recording and answering it", async () => {
    const world = await createWorld();
    const owner = world.owner({ request: { stages: [[HELD]] }, dieAt: "command.applied" });
    await world.marked("starts");
    await world.runtime.command("r", send("a"), { requestId: "one" });
    expect(await owner.ended).toBe("");
    world.open("go");
    expect(await world.resume()).toMatchObject({ status: "succeeded", told: ["a"], calls: 1 });
  });

  it("refuses what the kind does not know or cannot take, and stays usable", async () => {
    const world = await createWorld();
    await (await world.start({}, {}, world.runtimeWith({ kind: blocked }))).done;
    const refusal = (command) => world.runtime.command("r", command).catch((error) => error.code);
    expect(await refusal({ type: "dance" })).toBe("unsupported-command");
    expect(await refusal(send(42))).toBe("invalid-command");
    expect(await refusal({})).toBe("invalid-command");
    writeFileSync(join(world.paths().inbox, "junk.request"), "{");
    expect(await world.resume()).toMatchObject({ status: "succeeded", told: [] });
    expect(world.warnings).toEqual([expect.stringContaining("junk.unreadable")]);
  });

  it("drives again when a waking command arrives as the run parks", async () => {
    const world = await createWorld();
    const drive = async (run) => {
      if (run.state.data.told.length > 0) return { status: "succeeded" };
      await post(world.paths().inbox, "late", send("answer"), 0);
      return { status: "blocked" };
    };
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive } }));
    expect((await done).status).toBe("succeeded");
  });
});

describe("pause and cancel", () => {
  it("ends the agent before a pause returns, and a resume carries on", async () => {
    const world = await createWorld();
    const { done } = await world.start({ stages: [[{ sh: "mark first" }], [HELD]] }, { limits: { maxFailures: 1 } });
    const agent = await world.marked("starts");
    await world.runtime.command("r", { type: "pause" });
    expect([isAlive(agent), (await done).status]).toEqual([false, "paused"]);
    world.open("go");
    expect(await world.resume()).toMatchObject({ status: "succeeded", calls: 2 });
    expect(world.marks("first")).toHaveLength(1);
  });

  it.each([
    ["pause", 2, "paused"],
    ["cancel", 2, "cancelled"],
    ["pause", 1, "succeeded"],
    ["cancel", 1, "cancelled"],
  ])("a %s that arrives as the first of %i steps ends leaves the run %s", async (type, steps, status) => {
    const world = await createWorld();
    const work = stepOf(() => post(world.paths().inbox, "racer", { type }, 0));
    const drive = async (run) => {
      for (let attempt = 1; attempt <= steps; attempt++) await run.step({ step: "a", attempt }, work, null);
      return { status: "succeeded" };
    };
    const view = await (await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work] }))).done;
    const events = await world.events();
    expect([view.status, typed(events, "step.started").length, typed(events, "step.finished").length]).toEqual([
      status,
      1,
      1,
    ]);
  });

  it("never drives a cancelled run again", async () => {
    const world = await createWorld();
    const { done } = await world.start({ stages: [[HELD]] });
    await world.marked("starts");
    await Promise.all([1, 2].map(() => world.runtime.command("r", { type: "cancel" })));
    await done;
    for (const type of ["pause", "send", "supersede"]) {
      await expect(world.runtime.command("r", { type })).rejects.toMatchObject({ code: "run-ended" });
    }
    expect((await world.resume()).status).toBe("cancelled");
    expect(typed(await world.events(), "run.stopped")).toHaveLength(1);
    expect(world.marks("starts")).toHaveLength(1);
  });

  it("leaves a run that stands still as it is on a pause", async () => {
    const world = await createWorld();
    await (await world.start({ stages: [[{ sh: "exit 1" }]] })).done;
    await world.runtime.command("r", { type: "pause" });
    expect(await world.runtime.status("r")).toMatchObject({ status: "failed", reason: "command-failed" });
    await world.runtime.command("r", { type: "supersede" });
    expect((await world.resume()).status).toBe("superseded");
  });

  it.each([
    ["pause", "succeeded", 2],
    ["cancel", "cancelled", 1],
  ])("carries out a %s that a crash cut short, and the resume ends %s", async (type, status, starts) => {
    const world = await createWorld();
    const owner = world.owner({ request: { stages: [[HELD]] }, dieAt: "command.applied" });
    const agent = await world.marked("starts");
    await post(world.paths().inbox, "stop", { type }, 0);
    await owner.ended;
    expect((await world.runtime.status("r")).status).toBe("interrupted");
    const { done } = await world.runtime.resume("r");
    expect(isAlive(agent)).toBe(false);
    world.open("go");
    expect([(await done).status, world.marks("starts").length]).toEqual([status, starts]);
  });
});

describe("following", () => {
  it("is not ended by an earlier stop, and ends with the present one", async () => {
    const world = await createWorld();
    const paused = await world.start({ stages: [[HELD]] });
    await world.marked("starts");
    paused.pause();
    await paused.done;
    const { done } = await world.runtime.resume("r");
    const followed = [];
    const following = (async () => {
      for await (const { event } of world.runtime.events("r", { follow: true })) followed.push(event);
    })();
    const waiting = world.runtime.wait("r");
    await until(() => typed(followed, "run.resumed").length);
    expect((await world.runtime.wait("r", AbortSignal.abort())).status).toBe("running");
    world.open("go");
    await Promise.all([following, done]);
    expect((await waiting).status).toBe("succeeded");
    expect(followed).toEqual(await world.events());
    expect(typed(followed, "run.stopped").map(({ status }) => status)).toEqual(["paused", "succeeded"]);
  });
});
