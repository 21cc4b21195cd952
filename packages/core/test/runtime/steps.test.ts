import { fakeClock, runReadmeExample, until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { createRuntime, runCommandTask, timerStep } from "../../src/index.js";
import { aborted, createWorld, HELD, isAlive, stepOf, typed } from "./world.js";

const first = { step: "a", attempt: 1 };

describe("steps", () => {
  it("gives a recorded result again without running the step, however large it is", async () => {
    const world = await createWorld();
    let runs = 0;
    const work = stepOf(async (input) => ({ runs: ++runs, text: input.repeat(20_000) }));
    const seen = [];
    const drive = async (run) => {
      seen.push(...(await Promise.all([run.step(first, work, "é"), run.step(first, work, "other")])));
      return { status: "blocked" };
    };
    const runtime = world.runtimeWith({ kind: { drive }, steps: [work] });
    await (await world.start({}, {}, runtime)).done;
    await world.resume(runtime);
    expect(seen).toEqual(Array(4).fill({ runs: 1, text: "é".repeat(20_000) }));
  });

  it("has a step's start on disk before the step runs", async () => {
    const world = await createWorld();
    const work = stepOf(async () => (await world.events()).at(-1).type);
    const drive = async (run) => ({ status: "succeeded", message: await run.step(first, work, null) });
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work] }));
    expect((await done).message).toBe("step.started");
  });

  it.each([{ step: 1 }, { attempt: 1.5 }, { label: null }])("records no step that is named with %o", async (wrong) => {
    const world = await createWorld();
    const work = stepOf(async () => null);
    const drive = (run) => run.step({ ...first, ...wrong }, work, null);
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work] }));
    expect(await done).toMatchObject({ status: "failed", message: expect.stringContaining(Object.keys(wrong)[0]) });
    expect((await world.events()).map(({ type }) => type)).toEqual(["run.created", "run.stopped"]);
  });

  it("keeps an event without a type out of the journal, although its kind's schema would fill one in", async () => {
    const world = await createWorld();
    const event = z.object({ type: z.string().default("plan.noted") });
    const drive = async (run) => {
      run.record({});
      return { status: "blocked" };
    };
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive, event, reduce: (data) => data } }));
    await expect(done).rejects.toMatchObject({ code: "journal-failed" });
    expect((await world.events()).map(({ type }) => type)).not.toContain(undefined);
  });

  it("fails the run when a step throws, and takes the step up again with its input and notes", async () => {
    const world = await createWorld();
    let broken = true;
    let made = 0;
    const work = stepOf(async (input, attempt) => {
      const note = await attempt.once("made", work.input, async () => ++made);
      if (broken) throw new Error("disk on fire, API_KEY=abcd1234efgh5678");
      return [input, note, attempt.resumed];
    });
    const drive = async (run) => ({ status: "succeeded", message: String(await run.step(first, work, broken)) });
    const runtime = world.runtimeWith({ kind: { drive }, steps: [work] });
    const failed = await (await world.start({}, {}, runtime)).done;
    expect(failed).toMatchObject({ status: "failed", message: "disk on fire, API_KEY=[redacted]" });
    broken = false;
    expect(await world.resume(runtime)).toMatchObject({ status: "succeeded", message: "true,1,true" });
  });

  it("records nothing more once a step meets a full disk, so that the kind cannot take that for its failure", async () => {
    const world = await createWorld();
    let full = true;
    const work = stepOf(async () => {
      if (full) throw new Error("no snapshot", { cause: Object.assign(new Error("ENOSPC"), { code: "ENOSPC" }) });
      return "collected";
    });
    const drive = async (run) => ({ status: "succeeded", message: await run.step(first, work, null).catch(String) });
    const runtime = world.runtimeWith({ kind: { drive }, steps: [work] });
    await expect((await world.start({}, {}, runtime)).done).rejects.toMatchObject({ code: "journal-failed" });
    full = false;
    expect(await world.resume(runtime)).toMatchObject({ status: "succeeded", message: "collected" });
  });

  it("starts a burst of steps in the order they were asked for, and has them all open at once", async () => {
    const world = await createWorld();
    const ids = Array.from({ length: 1700 }, (_, index) => `n${index}`);
    const started = [];
    let release: () => void;
    const allOpen = new Promise<void>((resolve) => {
      release = resolve;
    });
    const work = stepOf(async (_input, { step }) => {
      if (started.push(step) === ids.length) release();
      await allOpen;
    });
    const drive = async (run) => {
      await Promise.all(ids.map((step) => run.step({ step, attempt: 1 }, work, null)));
      return { status: "succeeded" };
    };
    await (await world.start({}, {}, world.runtimeWith({ kind: { drive }, steps: [work] }))).done;
    expect(started).toEqual(ids);
  });

  it("fails a run whose kind gives no outcome", async () => {
    const world = await createWorld();
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive: async () => undefined } }));
    expect(await done).toMatchObject({ status: "failed", reason: "internal-error" });
  });

  it("ends work that the kind left behind, and lets it start nothing more", async () => {
    const world = await createWorld();
    let stray: Promise<unknown>;
    const drive = async (run) => {
      stray = runCommandTask(run, { step: "stray", command: 'echo $$ >> "$CONTROL/starts"; sleep 60' }).catch(
        (error) => error.code,
      );
      await world.marked("starts");
      return { status: "succeeded" };
    };
    const view = await (await world.start({}, {}, world.runtimeWith({ kind: { drive } }))).done;
    expect(view).toMatchObject({ status: "succeeded", openSteps: [] });
    expect(await stray).toBe("run-stopping");
    expect(world.marks("starts").map(isAlive)).toEqual([false]);
  });

  it("shows a timer as waiting, and counts no time for it or for a pause", async () => {
    const world = await createWorld();
    const clock = fakeClock();
    const until1 = clock.now() + 30_000;
    const work = stepOf(async () => {
      await world.runtime.command("r", { type: "send", text: "sync" });
      await clock.advance(700);
      await world.runtime.command("r", { type: "send", text: "a command loses no time" });
    });
    const drive = async (run) => {
      await run.step(first, timerStep, { until: until1 });
      await run.step({ step: "b", attempt: 1 }, work, null);
      return { status: run.state.stops === 0 ? "blocked" : "succeeded" };
    };
    const runtime = world.runtimeWith({ kind: { drive }, steps: [work], clock });
    const { done } = await world.start({}, {}, runtime);
    await until(async () => (await runtime.status("r")).status === "waiting");
    expect(await runtime.status("r")).toMatchObject({ reason: "timer", wakeAt: new Date(until1).toISOString() });
    await clock.advance(30_000);
    await done;
    await clock.advance(9000);
    expect(await world.resume(runtime)).toMatchObject({ status: "succeeded", timeMs: 700 });
  });
});

describe("starting", () => {
  it.each([
    ["invalid-id", { id: "../up" }],
    ["invalid-limit", { limits: { maxCalls: 0 } }],
    ["unknown-run-kind", { kind: "nothing" }],
    ["unknown-executor", { executor: "cloud" }],
  ])("refuses with %s, and leaves no run", async (code, more) => {
    const world = await createWorld();
    await expect(world.start({}, more)).rejects.toMatchObject({ code });
    expect(await world.runtime.list()).toEqual({ runs: [], unreadable: [] });
  });

  it("makes one run of simultaneous starts with one id", async () => {
    const world = await createWorld();
    const ends = await Promise.all(
      Array.from({ length: 6 }, () =>
        world.start({}).then(
          async ({ done }) => (await done).status,
          (error) => error.code,
        ),
      ),
    );
    expect(ends.sort()).toEqual([...Array(5).fill("run-exists"), "succeeded"]);
    expect(typed(await world.events(), "run.created")).toHaveLength(1);
  });

  it("finds a run by a prefix or as the last, and removes it with its processes", async () => {
    const world = await createWorld();
    const { runtime } = world;
    await (await world.start({}, { id: "fix-1" })).done;
    const { done } = await world.start({ stages: [[{ child: { stages: [[HELD]] } }]] }, { id: "fix-2" });
    const agent = await world.marked("starts");
    expect([await runtime.resolve("fix-1"), await runtime.resolve("last")]).toEqual(["fix-1", "fix-2"]);
    await expect(runtime.resolve("fix")).rejects.toMatchObject({ code: "ambiguous-run" });
    await runtime.remove("fix-2");
    expect([(await done).status, isAlive(agent), await runtime.resolve("fix")]).toEqual(["cancelled", false, "fix-1"]);
    for (const id of ["fix-2", "fix-2+s0-0", "../runs/fix-1"]) {
      await expect(runtime.status(id)).rejects.toMatchObject({ code: "unknown-run" });
    }
    await expect(runtime.remove("fix-2")).rejects.toMatchObject({ code: "unknown-run" });
  });
});

describe("operations", () => {
  it("runs steps on a run that is over, and starts none once aborted", async () => {
    const world = await createWorld();
    const stop = new AbortController();
    const work = stepOf(async (_input, { signal }) => {
      stop.abort(new Error("enough"));
      await aborted(signal);
      return signal.reason;
    });
    await (await world.start({})).done;
    const operation = world
      .runtimeWith({ steps: [work] })
      .operate("r", { signal: stop.signal, writes: true }, async (run) => {
        expect(await run.step(first, work, null)).toBe("interrupted");
        await run.step({ step: "b", attempt: 1 }, work, null);
      });
    await expect(operation).rejects.toThrow("enough");
    expect(await world.runtime.status("r")).toMatchObject({ status: "succeeded", openSteps: [] });
  });
});

describe("plugins", () => {
  it("tells observers every event in order, waits for them, and survives their failures", async () => {
    const world = await createWorld();
    const seen = [];
    const observers = [
      { name: "broken", onEvent: (event) => event.type === "run.created" && Promise.reject(new Error("no network")) },
      {
        name: "slow",
        onEvent: async (event) => void seen.push(await new Promise((done) => setImmediate(done, event))),
      },
    ];
    const runtime = world.runtimeWith({ plugins: [{ name: "watching", observers }] });
    const watch = ({ event }) => {
      if (event?.type === "plan.ended") throw new Error("closed pipe");
    };
    const { done } = await runtime.start({ kind: "plan", id: "r", request: { stages: [[{ sh: "true" }]] } }, watch);
    expect((await done).status).toBe("succeeded");
    expect(seen).toEqual(await world.events());
    expect(world.warnings).toEqual(['The observer "broken" failed: no network', "A watcher failed: closed pipe"]);
  });

  it.each([
    [undefined, /the plugin: .*expected object/],
    [{ name: "p", runKind: [] }, /runKind/],
    [
      { name: "p", stepTypes: [{ name: "s", input: {}, result: timerStep.result }] },
      /stepTypes.0.input: expected a zod schema; stepTypes.0.run/,
    ],
    [{ name: "p", stepTypes: [timerStep] }, /"core" and "p" both bring the step type "timer"/],
  ])("refuses a bad plugin when it is registered: %#", async (plugin, message) => {
    const { project } = await createWorld();
    expect(() => createRuntime({ project, plugins: [plugin] })).toThrow(
      expect.objectContaining({ code: "invalid-plugin", message: expect.stringMatching(message) }),
    );
  });

  it("refuses a step whose type no plugin brings, as no later owner could end it", async () => {
    const world = await createWorld();
    const drive = (run) =>
      run.step(
        first,
        stepOf(async () => ({ status: "succeeded" })),
        null,
      );
    const { done } = await world.start({}, {}, world.runtimeWith({ kind: { drive } }));
    expect(await done).toMatchObject({ status: "failed", reason: "unknown-step-type", openSteps: [] });
  });
});

it("runs the README's example", async () => {
  const { printed, promised } = await runReadmeExample(new URL("../..", import.meta.url));
  expect(printed).toBe(promised);
});
