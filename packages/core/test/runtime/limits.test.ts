import { fakeClock, until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { createWorld, HELD, isAlive, laterClock } from "./world.js";

const HOUR = 3_600_000;
const waiting = (runtime, id = "r") =>
  until(async () => {
    const view = await runtime.status(id);
    return view.status === "waiting" && view;
  });
const limitedUntil = (at: number) => `fail usage-limit ',"retryAt":${at}'`;

describe("a usage limit", () => {
  it("from call 6 of 100 launches nothing more, and its wake time survives a crash", async () => {
    const world = await createWorld();
    const wake = Date.now() + HOUR;
    const agent = `mark calls; [ -e "$CONTROL/lifted" ] || [ "$(count calls)" -lt 6 ] || ${limitedUntil(wake)}; echo ok`;
    const owner = world.owner({ request: { stages: [Array(100).fill({ agent, access: "none" })] } });
    await world.marked("calls");
    const shown = { reason: "usage-limit", wakeAt: new Date(wake).toISOString() };
    expect(await waiting(world.runtime)).toMatchObject(shown);
    // One more may have been running beside the sixth.
    const launched = world.marks("calls").length;
    expect([6, 7]).toContain(launched);
    await owner.kill();
    expect(await world.runtime.status("r")).toMatchObject({ status: "interrupted", wakeAt: shown.wakeAt });

    const resumed = await world.runtime.resume("r");
    expect(await waiting(world.runtime)).toMatchObject(shown);
    resumed.pause();
    expect(await resumed.done).toMatchObject({ status: "paused", calls: launched });
    expect(world.marks("calls")).toHaveLength(launched);

    world.open("lifted");
    const later = world.runtimeWith({ clock: laterClock(HOUR) });
    expect(await world.resume(later, { limits: { maxCalls: 10 } })).toMatchObject({
      status: "budget-limited",
      calls: 10,
    });
  });

  it("in a child run shows on its parent, costs no time, and lifts by itself", async () => {
    const world = await createWorld();
    const clock = fakeClock(Date.now());
    const agent = `mark calls; [ "$(count calls)" -gt 1 ] || ${limitedUntil(clock.now() + HOUR)}; echo ok`;
    const runtime = world.runtimeWith({ clock });
    const { done } = await world.start(
      { stages: [[{ child: { stages: [[{ agent }]] } }]] },
      { limits: { maxFailures: 1 } },
      runtime,
    );
    expect((await waiting(runtime)).reason).toBe("usage-limit");
    await clock.advance(HOUR);
    expect(await done).toMatchObject({ status: "succeeded", calls: 2, timeMs: 0 });
  });

  it("sends queued calls straight to the fallback", async () => {
    const world = await createWorld();
    const item = {
      agent: `mark first; ${limitedUntil(Date.now() + HOUR)}`,
      fallbacks: ["echo second"],
      access: "none",
    };
    const { done } = await world.start({ stages: [Array(6).fill(item)] });
    expect(await done).toMatchObject({ status: "succeeded", texts: Array(6).fill("second") });
    expect(world.marks("first").length).toBeLessThanOrEqual(2);
  });
});

describe("budgets", () => {
  it("starts no more calls of a fan-out than are left, and carries on when the budget is raised", async () => {
    const world = await createWorld();
    const stages = [Array(6).fill({ agent: "mark calls; echo ok", access: "none" })];
    const limited = await (await world.start({ stages }, { limits: { maxCalls: 3 } })).done;
    expect([limited.status, limited.calls, world.marks("calls").length]).toEqual(["budget-limited", 3, 3]);
    expect(await world.resume(world.runtime, { limits: { maxCalls: 6 } })).toMatchObject({
      status: "succeeded",
      calls: 6,
    });
  });

  it("ends a call that uses up the run's time, which is no failure", async () => {
    const world = await createWorld();
    const { done } = await world.start(
      { stages: [[{ ...HELD, access: "none" }]] },
      { limits: { maxTimeMs: 300, maxFailures: 1 } },
    );
    expect(await done).toMatchObject({
      status: "budget-limited",
      message: expect.stringMatching(/^The time budget is used up, at \d/),
    });
    world.open("go");
    expect((await world.resume(world.runtime, { limits: { maxTimeMs: HOUR } })).status).toBe("succeeded");
  });
});

describe("child runs", () => {
  const spender = { agent: "mark calls; spend 10; echo ok" };

  it("spend their parent's budget, counted once through a resume", async () => {
    const world = await createWorld();
    const stages = [[spender], [{ child: { stages: [[spender], [spender]] } }]];
    const limited = await (await world.start({ stages }, { limits: { maxTokens: 20 } })).done;
    expect(limited).toMatchObject({ status: "budget-limited", tokens: 20, calls: 2 });
    const view = await world.resume(world.runtime, { limits: { maxTokens: 100 } });
    expect(view).toMatchObject({ status: "succeeded", tokens: 30, calls: 3 });
    expect(await world.runtime.status("r+s1-0")).toMatchObject({ parent: "r", tokens: 20, calls: 2 });
    expect((await world.runtime.list()).runs.map(({ id }) => id)).toEqual(["r"]);
    await expect(world.runtime.resume("r+s1-0")).rejects.toMatchObject({ code: "child-run" });
  });

  it("are adopted after a crash, and keep the workspace meanwhile", async () => {
    const world = await createWorld();
    const owner = world.owner({ request: { stages: [[{ child: { stages: [[spender], [HELD]] } }]] } });
    await world.marked("starts");
    await owner.kill();
    await expect(world.start({}, { id: "rival" })).rejects.toMatchObject({ code: "workspace-busy" });
    const { done } = await world.runtime.resume("r");
    world.open("go");
    expect(await done).toMatchObject({ status: "succeeded", texts: ["ok,done"], tokens: 10, calls: 2 });
    expect([world.marks("calls").length, world.marks("starts").length]).toEqual([1, 1]);
  });

  it("pause, resume and are cancelled with their parent", async () => {
    const world = await createWorld();
    let handle = await world.start({ stages: [[{ child: { stages: [[HELD]] } }]] });
    for (const [nth, type, status] of [
      [1, "pause", "paused"],
      [2, "cancel", "cancelled"],
    ]) {
      const agent = await world.marked("starts", nth);
      await world.runtime.command("r", { type });
      expect([(await handle.done).status, (await world.runtime.status("r+s0-0")).status, isAlive(agent)]).toEqual([
        status,
        status,
        false,
      ]);
      handle = await world.runtime.resume("r");
    }
  });
});
