import { getEventListeners } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { resolveMaxWorkers } from "../../src/executor/index.js";
import { harness } from "./harness.js";

const HOLDS = "say hi; hold go; answer done";

describe("the worker cap", () => {
  it("admits waiters in order, tells only them that they are queued, and leaves no listeners", async () => {
    const { agent } = harness({ maxWorkers: 2 });
    const admitted = [];
    const { signal } = new AbortController();
    const calls = Array.from({ length: 6 }, () => agent(HOLDS));
    const running = calls.map((call, index) =>
      call.start({ signal, deposed: signal, beforeStart: async () => admitted.push(index) }),
    );
    await Promise.all(running.map(({ saw }, index) => saw(index < 2 ? "text" : "queued")));
    expect(admitted).toEqual([0, 1]);
    for (const call of calls) call.touch("go");
    await Promise.all(running.map(({ result }) => result));
    expect(admitted).toEqual([0, 1, 2, 3, 4, 5]);
    const queued = running.map(({ activity }) => activity.filter(({ type }) => type === "queued"));
    expect(queued).toEqual([[], [], ...Array(4).fill([{ type: "queued", cap: 2 }])]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  it("lets a waiter be aborted, deposed or closed, and does not hold back what is outside the cap", async () => {
    const { agent, command, newExecutor } = harness({ maxWorkers: 1 });
    await agent(HOLDS).start().saw("text");
    const other = newExecutor();
    const calls = [agent(HOLDS), agent(HOLDS), agent(HOLDS)];
    const waiters = [calls[0].start(), calls[1].start(), calls[2].start({ on: other })];
    await Promise.all(waiters.map(({ saw }) => saw("queued")));
    expect(await agent("answer hi", { outsideCap: true }).run()).toMatchObject({ outcome: "ok" });
    expect(await command("true").run()).toMatchObject({ exitCode: 0 });
    waiters[1].depose();
    await expect(waiters[1].result).rejects.toThrow("deposed");
    waiters[0].abort();
    expect(await waiters[0].result).toMatchObject({ outcome: "cancelled" });
    await other.close();
    await expect(waiters[2].result).rejects.toMatchObject({ code: "executor-closed" });
    expect(calls.map((call) => call.starts())).toEqual([0, 0, 0]);
  });

  it("holds across processes", async () => {
    const { agent } = harness({ maxWorkers: 1 });
    const exclusive = "mkdir ../busy || exit 1; sleep 0.02; rmdir ../busy; answer done";
    const first = agent(HOLDS);
    await first.start().saw("text");
    const runners = [agent(exclusive).startElsewhere(), agent(exclusive).startElsewhere()];
    await Promise.all(runners.map(({ saw }) => saw("queued")));
    const ours = [agent(exclusive).run(), agent(exclusive).run()];
    first.touch("go");
    expect((await Promise.all(ours)).map(({ outcome }) => outcome)).toEqual(["ok", "ok"]);
    await Promise.all(runners.map(({ saw }) => saw("ok")));
    expect(await Promise.all(runners.map(({ exited }) => exited))).toEqual(Array(2).fill([0, null]));
  });

  it.each(["killed", "deposed"])("keeps the slot of a %s holder until its agent has ended too", async (fate) => {
    const { agent, newExecutor } = harness({ maxWorkers: 1 });
    const orphan = agent("say hi; hold go; touch ../ended");
    const holder = fate === "killed" ? orphan.startElsewhere() : orphan.start({ on: newExecutor() });
    await holder.saw("text");
    await (fate === "killed" ? holder.kill() : Promise.allSettled([holder.result, holder.depose()]));
    const next = agent("[ -e ../ended ] && answer after").start();
    await next.saw("queued");
    orphan.touch("go");
    expect(await next.result).toMatchObject({ text: "after" });
  });

  it("gives a successor the slot that the call has, ahead of those who wait and beyond its own cap", async () => {
    const { agent, newExecutor } = harness({ maxWorkers: 2 });
    await agent(HOLDS).start().saw("text");
    const call = agent("if [ -e prompt.2 ]; then answer 1; else say hi; hold go; answer one; fi", {
      schema: { type: "number" },
    });
    const runner = call.startElsewhere();
    await runner.saw("text");
    await runner.kill();
    const on = newExecutor(1);
    const waiter = agent(HOLDS).start({ on });
    await waiter.saw("queued");
    const adopted = call.start({ on });
    await adopted.saw("text");
    call.touch("go");
    expect(await adopted.result).toMatchObject({ structured: 1 });
    expect(waiter.activity).toEqual([{ type: "queued", cap: 1 }]);
  });

  it("does not let one process's backlog starve another", async () => {
    const { agent, newExecutor, home } = harness({ maxWorkers: 1 });
    const first = agent(HOLDS);
    await first.start().saw("text");
    const admitted = [];
    const start = (name, more) => agent("answer hi").start({ beforeStart: async () => admitted.push(name), ...more });
    const backlog = [start("a"), start("b"), start("c")];
    const other = start("other", { on: newExecutor() });
    await until(() => other.activity.length > 0 && readdirSync(join(home, "slots/waiting")).length === 2);
    first.touch("go");
    await Promise.all([other, ...backlog].map(({ result }) => result));
    expect(admitted.indexOf("other")).toBeLessThan(2);
  });
});

describe("resolveMaxWorkers", () => {
  const resolve = (variable, configured, cores = 8) =>
    resolveMaxWorkers({ env: { DOGGED_MAX_WORKERS: variable }, configured, cores });

  it("takes the variable, then the config, then the cores", () => {
    expect([resolve(" 3 ", 5), resolve("", 5), resolve(), resolve(undefined, null, 1)]).toEqual(
      [3, 5, 6, 2].map((maxWorkers) => ({ maxWorkers })),
    );
  });

  it.each(["0", "-1", "1.5", "Infinity", "many", "1e9", "9".repeat(30)])("warns of %s and passes it over", (value) => {
    expect(resolve(value, 5)).toEqual({
      maxWorkers: 5,
      warning: expect.stringMatching(/^DOGGED_MAX_WORKERS.*Using 5/),
    });
  });

  it.each([0, Number.POSITIVE_INFINITY, true, [4]])("warns of %j in the config", (value) => {
    expect(resolve(undefined, value)).toEqual({ maxWorkers: 6, warning: expect.stringContaining("config") });
  });
});
