import { describe, expect, test } from "vitest";
import { backlogPlugin } from "../src/index.js";
import { observe } from "../src/run/fold.js";
import { nightOf, task } from "./nights.js";

const PLACE = { directory: "/w", commit: "base", tree: "t", number: 1, has: [] };

/** A is done, B is parked with its work and its question, and C has not begun. */
function begun() {
  const n = nightOf(task("A"), task("B"), task("C"));
  n.land(n.start().id);
  n.start();
  n.record({ type: "task.placed", task: "B", place: PLACE });
  n.record({ type: "task.goal-begun", task: "B", step: "B@1~goal" });
  n.park("B", { question: "Which?" });
  return n;
}

describe("an edit of the list", () => {
  test("starts an edited task anew from its files, and leaves one that is done", () => {
    const n = begun();
    n.relist(task("New"), task("B", { text: "This one" }), task("A", { text: "More" }));
    expect(n.statuses()).toBe("New pending, B pending, A done");
    expect(n.entry("B")).toMatchObject({ earlierPlace: PLACE, start: undefined, goal: undefined, tries: 1 });
  });

  test("that changes only needs or lines leaves a task as it stands", () => {
    const n = begun();
    n.relist(task("A", { state: "done" }), task("B", { needs: ["A"], line: 9 }), task("C"));
    expect(n.statuses()).toBe("A done, B blocked, C pending");
  });

  test("never makes a task done by a tick, and takes it up again without the tick", () => {
    const n = begun();
    n.relist(task("A"), task("B", { state: "done" }));
    expect(n.statuses()).toBe("A done, B skipped");
    n.relist(task("A"), task("B"));
    expect(n.entry("B")).toMatchObject({ status: "pending", earlierPlace: PLACE });
  });

  test("keeps a removed task that has work, and takes a done id with another title for a new task", () => {
    const n = begun();
    n.relist(task("A", { title: "Something else" }));
    expect(n.statuses()).toBe("A pending, B skipped");
    expect([n.entry("A").tries, n.entry("A").commit, n.entry("B").place]).toEqual([1, undefined, PLACE]);
  });
});

describe("a person's command", () => {
  test("that names no task answers the only one that waits, in the goal that asked", () => {
    const n = begun();
    expect(n.command("send", undefined, { text: "This one" })).toBeUndefined();
    expect(n.entry("B")).toMatchObject({ status: "pending", goal: { told: [{ type: "send", text: "This one" }] } });
    expect(n.command("send", undefined, { text: "And?" })).toBe("ambiguous-task");
  });

  test("is refused for a task that is unknown, done or skipped, and for an empty message", () => {
    const n = begun();
    n.command("skip", "C");
    const refusals = ["X", "A", "C"].map((id) => n.command("send", id, { text: "Hello" }));
    expect(refusals).toEqual(["unknown-task", "task-done", "task-skipped"]);
    expect(n.command("send", "B", { text: " " })).toBe("invalid-input");
  });

  test("reaches a task at work, until its goal has ended", () => {
    const n = nightOf(task("A"));
    n.start();
    n.record({ type: "task.goal-begun", task: "A", step: "A@1~goal" });
    expect([n.command("send", "A", { text: "Also" }), n.command("retry", "A")]).toEqual([undefined, "task-at-work"]);
    expect(n.entry("A").goal.told).toHaveLength(1);
    n.record({ type: "task.goal-ended", task: "A" });
    expect(n.command("send", "A", { text: "Too late" })).toBe("task-landing");
  });

  test("cannot start a paused task anew once its commit may be on the branch", () => {
    const n = nightOf(task("A"));
    n.start();
    n.state.outcome = { status: "paused" };
    observe(n.data, { type: "step.started", step: "A@1~land-1~branch", stepType: "branch-advance" });
    expect([n.command("retry", "A"), n.command("skip", "A")]).toEqual(["task-landing", "task-landing"]);
  });

  test("to retry leaves the task's files behind, and keeps what it was told", () => {
    const n = begun();
    n.command("send", "B", { text: "This one" });
    n.command("retry", "B");
    expect(n.entry("B")).toMatchObject({ place: undefined, earlierPlace: undefined, messages: ["This one"] });
  });
});

test("the checks that a sandbox is told of follow a resume and an edited list", () => {
  const n = nightOf(task("A", { checks: ["sh a.sh"] }));
  const terms = { checks: ["sh all.sh"], hiddenChecks: ["sh hidden.sh"] };
  n.record({ type: "backlog.resumed", retries: [], anew: [], terms });
  n.relist(task("A", { checks: ["sh edited.sh"] }), task("B", { checks: ["sh b.sh"] }));
  const input = { terms: {}, tasks: [task("A", { checks: ["sh a.sh"] })] };
  expect(backlogPlugin.runKinds[0].checkSets(n.state, input)).toEqual([
    { checks: ["sh all.sh", "sh edited.sh", "sh b.sh"], hiddenChecks: ["sh hidden.sh"] },
  ]);
});
