import { until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { parseGoal } from "../src/command-line.js";
import { mockPi, usedBefore } from "./mock-pi.js";

describe.concurrent("the pi extension", () => {
  test("/goal starts a run that only its own session sees and hears of", async ({ onTestFinished }) => {
    const { open, dogged, answer, started } = await mockPi(onTestFinished);
    const [mine, other, nameless] = [await open("a", { entries: [] }), await open("b"), await open("")];

    await mine.type("goal", `Don't stop --check "test -s ~/go" --max-turns 3`);
    await started();
    await mine.tick();
    expect(mine.state.widget).toEqual([expect.stringContaining("running: Don't stop")]);
    answer();
    expect(await dogged.wait({ id: "last" })).toMatchObject({ status: "succeeded", limits: { maxTurns: 3 } });
    for (const session of [mine, mine, other, nameless]) await session.tick();

    expect(mine.state.sent).toMatchObject([
      { content: expect.stringContaining("Started"), triggerTurn: false },
      { content: expect.stringContaining("All tidy."), triggerTurn: true },
    ]);
    expect([mine.state.widget, other.state.sent, nameless.state.sent]).toEqual([undefined, [], []]);
  });

  test("holds a notice while pi works or compacts, and sends one for a burst of idle events and a reload", async ({
    onTestFinished,
  }) => {
    const { open, drive, answer } = await mockPi(onTestFinished);
    const pi = await open("a");
    pi.state.idle = false;
    answer();
    await drive("pi:a", "g");
    await pi.tick();
    expect(pi.state.sent).toEqual([]);

    pi.state.idle = true;
    await Promise.all([1, 2, 3, 4].map(() => pi.emit("agent_settled")));
    await pi.tick();
    await pi.close();
    const reloaded = await open("a", { entries: pi.entries });

    expect([...pi.state.sent, ...reloaded.state.sent]).toMatchObject([{ content: expect.stringContaining("Tidy up") }]);
  });

  test("sends a notice again if pi took it and lost it, but not if it only arrived late", async ({
    onTestFinished,
  }) => {
    const { open, drive, answer } = await mockPi(onTestFinished);
    const [lossy, slow] = [await open("a"), await open("b")];
    answer();
    await Promise.all([drive("pi:a", "g"), drive("pi:b", "h")]);
    for (const pi of [lossy, slow]) {
      pi.state.losesMessages = true;
      await pi.tick();
      await pi.tick();
      pi.state.losesMessages = false;
    }

    await lossy.tick(5000);
    await lossy.tick(5000);
    await slow.close();
    const restarted = await open("b", { entries: [...usedBefore(), ...slow.state.sent] });

    expect(lossy.state.sent).toMatchObject([{ triggerTurn: true }, { triggerTurn: false }]);
    expect([slow.state.sent.length, restarted.state.sent.length]).toEqual([1, 0]);
  });

  test("releases waits when the user speaks or leaves, and tells the session on its return", async ({
    onTestFinished,
  }) => {
    const { open, drive, answer, started } = await mockPi(onTestFinished);
    const run = drive("pi:a", "g");
    await started();
    const pi = await open("a");

    await pi.emit("input", { streamingBehavior: "steer" });
    expect((await pi.call("wait")).details.detached).toBe(true);
    await pi.emit("turn_start");
    const updates = [];
    const closed = await pi.call("wait", {}, (update) => updates.push(update) && pi.close());

    expect([updates.length, closed.details]).toMatchObject([1, { status: "running", detached: true }]);
    answer();
    expect((await run).status).toBe("succeeded");
    expect((await open("a")).state.sent).toMatchObject([{ details: { id: "g" }, triggerTurn: false }]);
  });

  test("leaves an approval to the user: not to a dismissed dialog, nor to the model", async ({ onTestFinished }) => {
    const { open, dogged } = await mockPi(onTestFinished);
    const gate = (id: string) => dogged.run({ file: "gate", id, labels: { chat: "pi:a" } });
    await gate("g");
    const pi = await open("a");
    const dialog = (at: number) => until(() => pi.state.dialogs[at]);

    (await dialog(0)).choose(undefined);
    const asked = pi.call("approve", { id: "g" });
    (await dialog(1)).choose(undefined);
    expect((await asked).isError).toBe(true);
    expect((await dogged.status({ id: "g" })).status).toBe("awaiting-approval");

    await gate("h");
    await pi.tick();
    const stale = await dialog(2);
    await dogged.cancel({ id: "h" });
    await gate("i");
    await pi.tick();
    expect([stale.title, stale.signal.aborted]).toEqual(["Dogged run h, node gate: Ship it?", true]);
    (await dialog(3)).choose("Reject");
    await pi.type("dogged", "approve g");
    await until(async () => (await dogged.wait({ id: "i" })).status === "failed");
    expect((await dogged.wait({ id: "g" })).status).toBe("succeeded");
    expect(pi.state.dialogs).toHaveLength(4);
  });

  test("without a UI, surfaces an approval and grants nothing", async ({ onTestFinished }) => {
    const { open, dogged } = await mockPi(onTestFinished);
    await dogged.run({ file: "gate", id: "g", labels: { chat: "pi:a" } });
    const { state } = await open("a", { hasUI: false });
    expect(state).toMatchObject({ dialogs: [], sent: [{ content: expect.stringContaining("approval: Ship it?") }] });
    expect((await dogged.status({ id: "g" })).status).toBe("awaiting-approval");
  });

  test("gives a worker nothing, and explains a wrong command to the user alone", async ({ onTestFinished }) => {
    const { open } = await mockPi(onTestFinished);
    const worker = await open("w", { env: { DOGGED_RUN_ID: "g" } });
    expect(worker.tools.size + worker.commands.size).toBe(0);
    const pi = await open("a");
    for (const line of ["", "explode", "pause", "status a b", "send hello there"]) await pi.type("dogged", line);
    await pi.type("goal", "Fix it --check npm test");
    const phrases = ["no runs", "no /dogged explode", "no-run", "too many", "no-run", "in quotes"];
    expect(pi.state).toMatchObject({ sent: [], shown: phrases.map((phrase) => expect.stringContaining(phrase)) });
  });
});

test("/goal keeps the objective and the checks as they were typed", () => {
  expect(
    parseGoal(`Add --verbose to "it's"\nnow --check 'grep "a b" $X' --check="a \\"b\\" c\\d" --worktree`),
  ).toMatchObject({
    objective: `Add --verbose to "it's"\nnow`,
    checks: ['grep "a b" $X', 'a "b" c\\d'],
    worktree: true,
  });
  expect(() => parseGoal("--check true")).toThrow("objective comes first");
  expect(() => parseGoal('Fix --check "npm test')).toThrow("not closed");
});
