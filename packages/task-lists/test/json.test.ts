import { describe, expect, test } from "vitest";
import type { TaskListFormat } from "../src/index.js";
import { json, jsonl, mark, needs, read, refusal } from "./lists.js";

test("a prd.json starts by priority, and then as in the file", () => {
  const list = read(
    json({
      ...{ project: "Shop", branchName: "cart", description: "A cart" },
      userStories: [
        { id: "A", title: "a", passes: false },
        { id: "B", title: "b", priority: 10, passes: true },
        { id: 3, title: "c", description: "More", acceptanceCriteria: ["Adds"], priority: "2", dependsOn: ["B"] },
        { id: "D", title: "d", priority: 2, passes: "false" },
      ],
    }),
  );
  expect(list).toMatchObject({ format: "prd", title: "Shop", branch: "cart" });
  expect(list.tasks).toMatchObject([
    { id: "3", text: "More", criteria: ["Adds"], checks: [], needs: ["B"], context: "A cart", line: 18 },
    { id: "D", state: "open" },
    { id: "B", state: "done" },
    { id: "A" },
  ]);
});

describe("Task Master", () => {
  const task = (id: unknown, more = {}) => ({ id, title: `Task ${id}`, status: "pending", ...more });

  test("reads a subtask's dependency as a sibling's number, a dotted id or a task's number", () => {
    const tasks = [
      task(1, { subtasks: [task(1), task("2", { dependencies: [1] })] }),
      task("7"),
      task(8, { dependencies: ["1"], subtasks: [task(1, { dependencies: [7] })] }),
      task(9, { subtasks: [task(1, { dependencies: ["1.2"] }), task(2, { dependencies: [1.1] })] }),
    ];
    expect(needs(json({ master: { tasks } }))).toEqual({
      "1.1": "",
      "1.2": "1.1",
      7: "",
      "8.1": "1.1 1.2 7",
      "9.1": "1.2",
      "9.2": "1.1",
    });
  });

  test("hands a task's state, priority and details to its subtasks", () => {
    const tasks = [
      task(1, { priority: "low", status: "deferred", subtasks: [task(1), task(2, { status: "done" })] }),
      task(2, { status: "done", details: "Use SQL", subtasks: [task(1), task(2, { status: "cancelled" })] }),
      task(3, { priority: "high", status: "in-progress", testStrategy: "Run it" }),
    ];
    expect(read(json({ tasks })).tasks).toMatchObject([
      { id: "3", state: "open", criteria: ["Run it"] },
      { id: "2.1", state: "done", context: "Details:\nUse SQL", section: ["Task 2"] },
      { id: "2.2", state: "skipped" },
      { id: "1.1", state: "skipped" },
      { id: "1.2", state: "done" },
    ]);
  });

  test("reads one tag, and says which there are", () => {
    const tags = { web: { tasks: [task(1)] }, api: { tasks: [task(2)] } };
    expect(read(json(tags), { tag: "api" }).tasks).toMatchObject([{ id: "2" }]);
    expect(read(json({ master: { tasks: [] }, web: tags.web })).tasks).toMatchObject([{ id: "1" }]);
    expect(read(json({ ...tags, master: tags.web })).warnings).toEqual([expect.stringContaining("web, api")]);
    expect(refusal(json(tags))).toMatchObject({ code: "unknown-tag", hint: expect.stringContaining("web, api") });
    expect(refusal(json(tags), { tag: "app" }).code).toBe("unknown-tag");
  });
});

describe("beads", () => {
  const issue = (id: string, links: Record<string, string> = {}, more = {}) => ({
    ...{ id, title: id, status: "open", priority: 2, issue_type: "task" },
    dependencies: Object.entries(links).map(([other, type]) => ({ issue_id: id, depends_on_id: other, type })),
    ...more,
  });

  test("only blocks holds a task up, and parent-child groups", () => {
    const source = jsonl(
      issue("x-1.1", { "x-1": "parent-child", "x-4": "related" }),
      issue("x-1", { "x-2": "blocks", "x-1.1": "blocks" }),
      issue("x-2", { "x-3": "blocks" }, { status: "closed" }),
      issue("x-3", {}, { status: "tombstone" }),
      issue("x-4", { "x-1": "blocks", gone: "discovered-from" }, { priority: 0, acceptance_criteria: "- a\n- b" }),
    );
    expect(read(source).tasks).toMatchObject([
      { id: "x-4", needs: ["x-1.1"], criteria: ["a", "b"], line: 5 },
      { id: "x-1.1", needs: ["x-2"], section: ["x-1"] },
      { id: "x-2", needs: [], state: "done" },
      { id: "x-3", state: "skipped" },
    ]);
  });

  test("one issue is a list", () => {
    expect(read(jsonl(issue("x-1")))).toMatchObject({ format: "beads", tasks: [{ id: "x-1" }] });
  });

  test("faults among closed issues are warnings", () => {
    const closed = { status: "closed" };
    const list = read(
      jsonl(issue("a", { b: "blocks", gone: "blocks" }, closed), issue("b", { a: "blocks" }, closed), issue("c")),
    );
    expect(list.warnings).toEqual([expect.stringContaining("gone"), expect.stringContaining("a -> b -> a")]);
  });

  test("parents that form a cycle are refused", () => {
    const source = jsonl(
      issue("c", { a: "parent-child" }),
      issue("a", { b: "parent-child" }),
      issue("b", { a: "parent-child" }),
    );
    expect(refusal(source).code).toBe("dependency-cycle");
  });
});

test("an added format is read and marked like the others", () => {
  const format: TaskListFormat = {
    parse: ({ text }) => ({
      format: "words",
      entries: [...text.matchAll(/^(TODO|DONE) (.+)$/gm)].map(({ 1: word, 2: title = "", index }, row) => ({
        ...{ title, line: row + 1, state: word === "DONE" ? "done" : "open" },
        mark: { start: index, end: index + 4, done: "DONE", open: "TODO" },
      })),
    }),
  };
  const options = { formats: [format] };
  const id = read("TODO Pay\nTODO Ship\n", options).tasks[1]?.id ?? "";
  expect(mark("TODO Pay\nTODO Ship\n", id, true, options)).toBe("TODO Pay\nDONE Ship\n");
});
