import { readFileSync } from "node:fs";
import { join } from "node:path";
import { identifyProcess } from "@dogged/system";
import { until } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { calls, createWorld, FIX, holding, TEST } from "./support/world.js";

const NOTE_PIDS = 'echo $PPID $$ > "$CONTROL/pids"';
const pidsIn = (world) => readFileSync(join(world.control, "pids"), "utf8").trim().split(" ").map(Number);
const gone = (pids) => until(() => pids.every((pid) => identifyProcess(pid) === undefined));

describe.concurrent("after the runner is killed", () => {
  it("undoes the agent's edit and keeps the user's later one, with the agent started once", async (t) => {
    const world = await createWorld(t, { files: { "test/other.sh": "old\n" } });
    await world.crashAt("turn", `${NOTE_PIDS}; hold turn; : > test/answer.sh; ${FIX}; claim`);
    world.open("turn");
    // The keeper leaves once it has had the closing snapshot taken.
    await gone(pidsIn(world));
    world.write({ "test/other.sh": "the user's\n" });
    expect(await world.resume()).toMatchObject({ status: "succeeded", calls: 1, undone: ["test/answer.sh"] });
    expect([world.read("test/answer.sh"), world.read("test/other.sh")]).toEqual([TEST, "the user's\n"]);
  });

  it("undoes nothing after the machine went down with the agent, and lets the user sort the changes", async (t) => {
    const world = await createWorld(t, { files: { "test/other.sh": "old\n" } });
    await world.crashAt("turn", calls(`${NOTE_PIDS}; : > test/answer.sh; hold turn`, `${FIX}; claim`));
    for (const pid of pidsIn(world)) process.kill(pid, "SIGKILL");
    await gone(pidsIn(world));
    world.write({ "test/other.sh": "the user's\n" });
    const asked = await world.resume();
    expect(asked).toMatchObject({ status: "blocked", reason: "unsettled-changes", calls: 1, undone: [] });
    expect(asked.message).toContain("test/answer.sh, test/other.sh");
    expect([world.read("test/answer.sh"), world.read("test/other.sh")]).toEqual(["", "the user's\n"]);
    world.write({ "test/answer.sh": TEST });
    expect(await world.resume()).toMatchObject({ status: "succeeded", turns: 1, calls: 2, undone: [] });
    expect(world.read("test/other.sh")).toBe("the user's\n");
  });

  it("repairs the crashed goal's turn before a new goal starts, and keeps their results apart", async (t) => {
    const world = await createWorld(t);
    await world.crashAt("turn", `${NOTE_PIDS}; : > test/answer.sh; hold turn; claim`);
    world.open("turn");
    await gone(pidsIn(world));
    const view = await world.run(`${FIX}; claim`, { id: "other" });
    expect(view).toMatchObject({ status: "succeeded", checksPassedAtStart: false, turns: 1, undone: [] });
    expect(await world.runtime.status("g")).toMatchObject({ status: "interrupted" });
    expect(world.read("test/answer.sh")).toBe(TEST);
  });

  it("adopts the live turn, and gives a message sent meanwhile to the next", async (t) => {
    const world = await createWorld(t);
    await world.crashAt("turn", calls("hold turn; echo Thinking.", `${FIX}; claim`));
    await world.send("Try 42.");
    await expect(world.start("claim", { id: "other" })).rejects.toMatchObject({ code: "workspace-busy" });
    const goal = await world.restart();
    world.open("turn");
    expect(await goal.done).toMatchObject({ status: "succeeded", turns: 2, calls: 2 });
    expect([1, 2].map((call) => world.prompt(call).includes("Try 42."))).toEqual([false, true]);
  });

  it("does not trust checks under which the files changed meanwhile", async (t) => {
    const world = await createWorld(t);
    const checks = [holding("sh check.sh && hold checked")];
    await world.crashAt("checked", calls(`${FIX}; claim`, "echo GOAL: blocked Who changed it?"), { checks });
    world.write({ "answer.txt": "40\n" });
    world.open("checked");
    expect(await world.resume()).toMatchObject({ reason: "agent-blocked", rejections: 1 });
  });
});
