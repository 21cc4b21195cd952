import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { identifyProcess } from "@dogged/system";
import { describe, expect, it } from "vitest";
import { diffGoal, rewindGoal } from "../src/index.js";
import { calls, createWorld, FIX, TEST } from "./support/world.js";

describe.concurrent("prompts", () => {
  it("restate the goal with the last answer and the progress file, and mask secrets", async (t) => {
    const secret = "hunter2-correct-horse";
    const world = await createWorld(t, { env: { MY_API_TOKEN: secret } });
    const leak = 'echo "noted $MY_API_TOKEN" | tee "$DOGGED_ARTIFACTS/progress.md" leak.txt';
    const agent = calls(`${leak}; claim`, `${leak} >&2; exit 1`, `${FIX}; claim`, "echo VERDICT: approve");
    const view = await world.run(agent, { checks: ['echo "check $MY_API_TOKEN"; sh check.sh'], judge: true });
    expect(world.prompt(3)).toMatch(
      /<objective>\nMake the answer 42\.\n<\/objective>.*<stdout>\ncheck .*check\.sh.*<answer>\nnoted .*<progress>\nnoted .*<failure>.*noted /s,
    );
    expect(world.prompt(3)).toContain(`Put reports and notes in ${view.artifacts}`);
    expect(world.request(3).extraDirectories).toEqual([view.artifacts]);
    expect(world.prompt(4)).toContain("+noted ");
    const shown = [2, 3, 4].map(world.prompt).join() + JSON.stringify(view) + readFileSync(view.receipt, "utf8");
    expect(shown).not.toContain(secret);
  });

  it("do without a progress file that is a pipe or a folder", async (t) => {
    const world = await createWorld(t);
    const file = '"$DOGGED_ARTIFACTS/progress.md"';
    const agent = calls(`mkfifo ${file}; echo One.`, `rm ${file}; mkdir ${file}; echo Two.`, `${FIX}; claim`);
    expect(await world.run(agent)).toMatchObject({ status: "succeeded", turns: 3 });
    expect(world.prompt(3)).not.toContain("<progress>");
    expect(world.warnings).toContainEqual(expect.stringContaining("The progress file cannot be read"));
  });

  it.for([
    ["continue the conversation", {}, [false, true, true]],
    ["start anew with fresh", { fresh: true }, [false, false, false]],
  ])("%s", async ([, request, continued], t) => {
    const world = await createWorld(t);
    await world.run("echo Working.", { agent: "able", limits: { maxTurns: 3 }, ...request });
    expect([1, 2, 3].map((call) => "conversation" in world.request(call))).toEqual(continued);
  });
});

describe.concurrent("steering", () => {
  it("gives a message to one later turn, with its retries, and interrupts nothing", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start(calls(`hold first; ${FIX}; claim`, "exit 1", "echo Read it.", "claim"));
    await world.reached("first");
    await world.send("Mind the gap.", { requestId: "once" });
    await world.send("Mind the gap.", { requestId: "once" });
    for (const text of [" ", "x".repeat(8001)])
      await expect(world.send(text)).rejects.toMatchObject({ code: "invalid-input" });
    world.open("first");
    expect(await goal.done).toMatchObject({
      status: "succeeded",
      turns: 3,
      calls: 4,
      rejections: 0,
      unreadMessages: 0,
    });
    expect([1, 2, 3, 4].map((call) => world.prompt(call).split("Mind the gap.").length - 1)).toEqual([0, 1, 1, 0]);
  });

  it("answers a blocked goal with a message", async (t) => {
    const world = await createWorld(t);
    const view = await world.run(calls("echo GOAL: blocked Which number?", `${FIX}; claim`));
    expect(view).toMatchObject({ reason: "agent-blocked", message: "The agent needs you: Which number?" });
    await expect(world.runtime.command("g", { type: "nudge" })).rejects.toMatchObject({ code: "nothing-to-nudge" });
    expect(await world.send("42.")).toEqual({ wake: true });
    const goal = await world.restart();
    expect(await world.runtime.wait("g")).toMatchObject({ status: "succeeded" });
    await goal.done;
    expect(world.prompt(2)).toContain("<message>\n42.\n</message>");
  });

  it("ends a stuck turn on a nudge and prompts again", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start(calls("hold stuck", "echo Unstuck.", `${FIX}; claim`));
    await world.reached("stuck");
    await world.runtime.command("g", { type: "nudge" });
    expect(await goal.done).toMatchObject({ status: "succeeded", turns: 2, calls: 3 });
    expect([2, 3].map((call) => world.prompt(call).includes("seemed stuck"))).toEqual([true, false]);
  });

  it("allows one writer, on start and on resume; a pause ends the turn, repairs it and frees the workspace", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start(": > test/answer.sh; hold first");
    await world.reached("first");
    await expect(world.start("claim", { id: "other" })).rejects.toMatchObject({ code: "workspace-busy" });
    await world.pause();
    expect(await goal.done).toMatchObject({ status: "paused", failures: 0 });
    expect(world.read("test/answer.sh")).toBe(TEST);
    await world.start("hold second", { id: "other" });
    await expect(world.resume()).rejects.toMatchObject({ code: "workspace-busy" });
    expect(await world.runtime.status("g")).toMatchObject({ status: "paused", calls: 1 });
  });

  it("starts nothing more after a pause that comes just as a turn ends", async (t) => {
    const world = await createWorld(t);
    const request = { objective: "Work.", checks: ["false"], agentCmd: "echo $CALL | tee work.txt" };
    const goal = await world.runtime.start({ kind: "goal", id: "g", request }, ({ event }) => {
      if (event?.type === "step.finished" && event.step === "turn-1") goal.pause();
    });
    expect(await goal.done).toMatchObject({ status: "paused" });
    expect(world.read("work.txt")).toBe("1\n");
  });

  it("ends the worker and removes the run on clear", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start("echo $$ > pid; hold never");
    await world.reached("never");
    await world.runtime.remove("g");
    expect(identifyProcess(Number(world.read("pid")))).toBeUndefined();
    expect(existsSync(join((await goal.done).artifacts, ".."))).toBe(false);
  });

  it("shows any turn, and rewinds to one, undoably", async (t) => {
    const world = await createWorld(t);
    const { runtime } = world;
    await world.run("echo $CALL | tee answer.txt $CALL.txt", { agent: "able", limits: { maxTurns: 2 } });
    expect((await diffGoal(runtime, "g", "2")).patch).toContain("-1\n+2\n");
    expect((await diffGoal(runtime, "g")).changes.map(({ path }) => path)).toEqual(["1.txt", "2.txt", "answer.txt"]);
    await expect(diffGoal(runtime, "g", "7")).rejects.toMatchObject({ code: "unknown-step" });
    await expect(rewindGoal(runtime, "g", "7")).rejects.toMatchObject({ code: "unknown-step" });

    world.write({ "mine.txt": "the user's\n" });
    const files = () => ["answer.txt", "2.txt", "mine.txt"].map(world.read);
    const { undo } = await rewindGoal(runtime, "g", "1");
    expect(files()).toEqual(["1\n", undefined, undefined]);
    await rewindGoal(runtime, "g", undo);
    expect(files()).toEqual(["2\n", "2\n", "the user's\n"]);
    await rewindGoal(runtime, "g", "start");
    expect(files()).toEqual(["41\n", undefined, undefined]);

    await world.resume({ limits: { maxTurns: 3 } });
    expect(world.prompt(3)).toContain("put the files back as they were at start");
    expect(Object.keys(world.request(3))).not.toContain("conversation");
  });
});
