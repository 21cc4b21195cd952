import { expect, test } from "vitest";
import { branchOfTask, defaultBranch, keyOf } from "../src/list/history.js";
import { stepOf, taskOfStep } from "../src/run/state.js";
import { objectiveOf } from "../src/task/objective.js";
import { nightOf, task } from "./nights.js";

test("a task is told its text, criteria, place and messages, and the notes of its needs alone", () => {
  const own = { text: "The details", criteria: ["It is fast"], needs: ["A"], section: ["Phase 1", "Code"] };
  const n = nightOf(task("A"), task("B"), task("C", own));
  for (const id of ["A", "B"]) Object.assign(n.entry(id), { status: "done", summary: `Notes of ${id}` });
  n.command("send", "C", { text: "Mind the gap" });
  const objective = objectiveOf(n.data, "Night", n.entry("C"));
  expect(objective).toMatch(
    /^Make C.*The details.*It is fast.*3 of 3.*"Night".*Phase 1 > Code.*Notes of A.*Mind the gap/s,
  );
  expect(objective).not.toContain("Notes of B");
});

test.each([
  [
    { type: "file", file: "/p/specs/003 Store/tasks.md", path: "specs/003 Store/tasks.md" },
    "dogged/specs-003-store-tasks",
  ],
  [{ type: "file", file: "/elsewhere/tasks.json", tag: "master" }, "dogged/tasks-master"],
  [{ type: "provided", name: "issues", argument: "good first" }, "dogged/issues-good-first"],
])("the branch is named after %j", (source, name) => {
  expect(defaultBranch(source)).toBe(name);
});

test("any id gives a branch of its own, and can be read from its steps", () => {
  const ids = ["T1", "1.2", "US-1", "us 1", "#1", "1", "任务", "作业", "a@2~b"];
  const names = ids.map((id) => branchOfTask("b", id));
  expect(new Set(names).size).toBe(ids.length);
  for (const name of names) expect(name).toMatch(/^b(-[a-z0-9]+)+$/);
  expect(ids.map((id) => taskOfStep(stepOf({ task: { id }, tries: 2 }, "land-1~branch")))).toEqual(ids);
});

test("a commit of a file's task does not count for another task with the same id", () => {
  const list = { type: "file", file: "/p/tasks.md", path: "tasks.md" };
  expect(keyOf(list, task("A", { text: "Edited" }))).toBe(keyOf(list, task("A")));
  expect(keyOf(list, task("A", { title: "Another" }))).not.toBe(keyOf(list, task("A")));
  expect(keyOf({ ...list, path: "other.md" }, task("A"))).not.toBe(keyOf(list, task("A")));
});
