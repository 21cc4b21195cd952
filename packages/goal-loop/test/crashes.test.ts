import { readFileSync, statSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { join } from "node:path";
import { identifyProcess } from "@dogged/system";
import { until } from "@dogged/testkit";
import { describe, expect, it, vi } from "vitest";
import { calls, createWorld, FIX, holding, TEST } from "./support/world.js";

/** Makes it seem, until the test ends, that the machine started at `time`. */
function bootAt(t, time) {
  const uptime = vi.spyOn(os, "uptime").mockImplementation(() => (Date.now() - time) / 1000);
  syncBuiltinESMExports();
  t.onTestFinished(() => {
    uptime.mockRestore();
    syncBuiltinESMExports();
  });
}

const NOTE_PIDS = 'echo $PPID $$ > "$CONTROL/pids"';
const pidsIn = (world) => readFileSync(join(world.control, "pids"), "utf8").trim().split(" ").map(Number);
const gone = (pids) => until(() => pids.every((pid) => identifyProcess(pid) === undefined));

/** File times tick coarsely, so this writes until they say that it was after `time`. */
const editAfter = (world, time, path, text) =>
  until(() => {
    world.write({ [path]: text });
    return statSync(join(world.root, path)).ctimeMs > time + 20;
  });

describe.concurrent("after the runner is killed", () => {
  it("undoes the agent's edit and keeps the user's later one, with the agent started once", async (t) => {
    const world = await createWorld(t, { files: { "test/other.sh": "old\n" } });
    await world.crashAt("turn", `${NOTE_PIDS}; hold turn; : > test/answer.sh; ${FIX}; claim`);
    world.open("turn");
    // The keeper leaves once it has recorded the agent's end.
    await gone(pidsIn(world));
    await editAfter(world, Date.now(), "test/other.sh", "the user's\n");
    expect(await world.resume()).toMatchObject({ status: "succeeded", calls: 1, undone: ["test/answer.sh"] });
    expect([world.read("test/answer.sh"), world.read("test/other.sh")]).toEqual([TEST, "the user's\n"]);
  });

  it("keeps what the user edited after the machine went down with the agent", { concurrent: false }, async (t) => {
    const world = await createWorld(t, { files: { "test/other.sh": "old\n" } });
    await world.crashAt("turn", calls(`${NOTE_PIDS}; : > test/answer.sh; hold turn`, `${FIX}; claim`));
    for (const pid of pidsIn(world)) process.kill(pid, "SIGKILL");
    await gone(pidsIn(world));
    bootAt(t, Date.now());
    await editAfter(world, Date.now(), "test/other.sh", "the user's\n");
    const view = await world.resume();
    expect(view).toMatchObject({ status: "succeeded", turns: 1, calls: 2, undone: ["test/answer.sh"] });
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
