import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { identifyProcess } from "@dogged/system";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { isCallAlive, projectPaths } from "../../src/index.js";
import { createWorld, HELD, isAlive, laterClock, typed } from "./world.js";

/** A run whose runner is a process of its own, with its agent at the gate. */
async function atWork(request = { stages: [[HELD]] }) {
  const world = await createWorld();
  const owner = world.owner({ request });
  return { world, owner, agent: await world.marked("starts") };
}

const callEnded = (world, id = "r") =>
  until(async () => !(await isCallAlive(world.paths(id).call({ step: "s0-0", attempt: 1 }, "agent"))));

const outcomeOf = (starting) => starting.then(async ({ done }) => (await done).status).catch((error) => error.code);

describe("after kill -9 of the runner", () => {
  it("lets one of 16 simultaneous resumes adopt the live agent", async () => {
    const { world, owner, agent } = await atWork();
    expect(await world.runtime.status("r")).toMatchObject({ status: "running", pid: owner.pid });
    await owner.kill();
    expect(await world.runtime.status("r")).toMatchObject({ status: "interrupted", hint: "dogged resume r" });
    const resumes = Array.from({ length: 16 }, () => world.runtimeWith().resume("r"));
    await Promise.allSettled(resumes);
    expect(isAlive(agent)).toBe(true);
    world.open("go");
    expect((await Promise.all(resumes.map(outcomeOf))).sort()).toEqual([...Array(15).fill("run-busy"), "succeeded"]);
    expect([world.marks("starts"), world.read("work.txt")]).toEqual([[agent], "work\n"]);
    expect(typed(await world.events(), "run.resumed")).toHaveLength(1);
  });

  it("collects a finished agent with its usage, and blames it for no later edit", async () => {
    const { world, owner } = await atWork({ stages: [[{ agent: `spend 7; ${HELD.agent}`, writes: ["work.txt"] }]] });
    await owner.kill();
    world.open("go");
    await callEnded(world);
    const ended = Date.now();
    await until(() => Date.now() > ended + 20);
    writeFiles(world.root, { "mine.txt": "by hand" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", texts: ["done"], calls: 1, tokens: 7 });
    expect(world.marks("starts")).toHaveLength(1);
  });

  it("keeps the workspace while the orphan lives, and collects its step before another run writes", async () => {
    const { world, owner } = await atWork();
    const rival = { stages: [[{ sh: "echo rival > rival.txt" }]] };
    await expect(world.start(rival, { id: "rival" })).rejects.toMatchObject({ code: "workspace-busy" });
    await owner.kill();
    await expect(world.start(rival, { id: "rival" })).rejects.toMatchObject({
      message: expect.stringContaining("lost its runner"),
    });
    expect(await outcomeOf(world.start({ writes: false }, { id: "reader" }))).toBe("succeeded");
    world.open("go");
    await callEnded(world);
    const watched = new Set();
    const starting = world
      .runtimeWith({ clock: laterClock() })
      .start({ kind: "plan", id: "rival", request: rival }, ({ run }) => watched.add(run.id));
    expect([await outcomeOf(starting), [...watched]]).toEqual(["succeeded", ["rival"]]);
    const [collected] = typed(await world.events(), "step.finished");
    expect(collected.result.value.footprint.changes).toEqual([{ path: "work.txt", kind: "added" }]);
    const view = await world.resume();
    expect(view).toMatchObject({ status: "succeeded", calls: 1 });
    expect(view.timeMs).toBeLessThan(120_000);
  });

  it("frees the workspace when the orphan ends, though the process that last held it lives on", async () => {
    const world = await createWorld();
    const drive = async (run) => {
      const work = world.runtime.host.registry.runKind("plan").drive(run);
      await world.marked("starts");
      expect(() => run.record({ type: "plan.told", text: "breaks the fold" })).toThrow();
      return work;
    };
    const reduce = () => {
      throw new Error("a bug");
    };
    const failing = world.start({ stages: [[HELD]] }, {}, world.runtimeWith({ kind: { drive, reduce } }));
    expect(await outcomeOf(failing)).toBe("journal-failed");
    expect(await outcomeOf(world.start({}, { id: "rival" }))).toBe("workspace-busy");
    world.open("go");
    await callEnded(world);
    expect(await outcomeOf(world.start({}, { id: "rival" }))).toBe("succeeded");
  });

  it("hands the workspace to a run that starts the moment another is seen to end", async () => {
    const world = await createWorld();
    let next: Promise<string>;
    const watch = ({ event }) => {
      if (event.type === "run.stopped") next = outcomeOf(world.start({}, { id: "next" }));
    };
    await (await world.runtime.start({ kind: "plan", id: "r", request: {} }, watch)).done;
    expect(await next).toBe("succeeded");
  });

  it("is not fooled by a reused pid, and does not signal its new owner", async () => {
    const { world, owner, agent } = await atWork();
    await owner.kill();
    const sleeper = spawn("sleep", ["600"], { stdio: "ignore" });
    onTestFinished(() => void sleeper.kill("SIGKILL"));
    const { leases } = projectPaths(world.project);
    const records = readdirSync(leases, { recursive: true }).filter((name) => name.includes("@"));
    expect(records).toHaveLength(2);
    for (const path of records.map((name) => join(leases, name))) {
      const record = JSON.parse(readFileSync(path, "utf8"));
      // Start times can be as coarse as a second, so the dead owner's is moved well away from the sleeper's.
      writeFileSync(path, JSON.stringify({ ...record, owner: { ...record.owner, pid: sleeper.pid, start: "1" } }));
    }
    expect((await world.runtime.status("r")).status).toBe("interrupted");
    const { done } = await world.runtime.resume("r");
    await world.runtime.command("r", { type: "cancel" });
    expect([(await done).status, isAlive(agent)]).toEqual(["cancelled", false]);
    expect(identifyProcess(sleeper.pid)).toBeDefined();
  });
});

describe("a suspended runner", () => {
  it("carries on if nobody replaced it", async () => {
    const { world, owner } = await atWork();
    owner.signal("SIGSTOP");
    expect((await world.runtimeWith({ clock: laterClock() }).status("r")).status).toBe("running");
    await expect(world.runtime.resume("r")).rejects.toMatchObject({ code: "run-busy" });
    world.open("go");
    owner.signal("SIGCONT");
    expect(await owner.ended).toBe("succeeded");
  });

  it.each([
    ["its own agent", [[HELD], [{ sh: "mark after" }]]],
    ["a child run's agent", [[{ child: { stages: [[HELD], [{ sh: "mark after" }]] } }]]],
  ])("once replaced, writes nothing and does not signal %s", async (_name, stages) => {
    const { world, owner, agent } = await atWork({ stages });
    owner.signal("SIGSTOP");
    const { done } = await world.runtimeWith({ clock: laterClock() }).resume("r");
    // This tells the old runner to pause, for which it would end the agent.
    owner.signal("SIGUSR2");
    owner.signal("SIGCONT");
    expect(await owner.ended).toBe("run-taken-over");
    expect(isAlive(agent)).toBe(true);
    await expect(world.start({}, { id: "rival" })).rejects.toMatchObject({
      message: expect.stringContaining("only one run may write"),
    });
    world.open("go");
    expect(await done).toMatchObject({ status: "succeeded", calls: 1 });
    expect([world.marks("starts").length, world.marks("after").length]).toEqual([1, 1]);
    const events = await world.events();
    expect([typed(events, "command.applied").length, typed(events, "run.stopped").length]).toEqual([0, 1]);
  });
});

describe("a kill after a journal event", () => {
  // A sample; the chaos suite kills after every event in turn.
  it.each([2, 9, 14])("number %i repeats no finished work, and gives the same result", async (dieAfter) => {
    const world = await createWorld();
    const stages = [
      [{ agent: "mark a; echo a >> log.txt; echo A", isolate: true }],
      [{ child: { stages: [[{ sh: "mark b; echo b >> log.txt; echo B" }]] } }],
    ];
    expect(await world.owner({ request: { stages }, dieAfter }).ended).toBe("");
    expect(await world.resume()).toMatchObject({ status: "succeeded", texts: ["A", "B"], calls: 1 });
    expect([world.read("log.txt"), world.marks("a").length, world.marks("b").length]).toEqual(["a\nb\n", 1, 1]);
  });
});
