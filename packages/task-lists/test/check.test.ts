import { expect, test } from "vitest";
import { checkTasks, MAX_BYTES, MAX_TASKS } from "../src/index.js";
import { json, jsonl, lines, read, refusal } from "./lists.js";

const prd = (...userStories: unknown[]) => json({ userStories });
const story = (id: string, ...dependsOn: string[]) => ({ id, title: "a", dependsOn });

test.each([
  [
    "dependency-cycle",
    2,
    "T2 -> T3 -> T2",
    lines("- [ ] T1 a", "- [ ] T2 b", "  - needs: T3", "- [x] T3 c", "  - needs: T2"),
  ],
  ["dependency-cycle", 1, "T1 -> T1", lines("- [ ] T1 a", "  - needs: T1")],
  ["dependency-cycle", 4, "A -> B -> A", prd(story("A", "B"), story("B", "A"))],
  ["unknown-dependency", 2, 'T1 (line 1) needs "T9"', lines("- [ ] T1 a", "  - needs: T9")],
  ["unknown-dependency", 2, '"parser"', lines("- [ ] a", "  - needs: parser")],
  ["unknown-dependency", 1, '"T9"', lines("- [ ] T1 a (depends on T9)")],
  ["unknown-dependency", 6, '"Z"', prd(story("A", "Z"))],
  ["repeated-id", 3, "line 1", lines("- [ ] T1 a", "", "- [x] T1 b")],
  ["repeated-id", 2, "line 1", jsonl({ id: "a", title: "a" }, { id: "a", title: "b" })],
  ["no-tasks", 1, "no tasks", ""],
  ["no-tasks", 1, "no tasks", lines("# Notes", "- a")],
  ["no-tasks", 1, "no tasks", prd()],
  ["no-tasks", 1, "known format", json({ name: "package" })],
  ["invalid-list", 3, "comma expected", '{\n"userStories": []\n"a": 1}'],
  ["invalid-list", 2, "not valid JSON", lines('{"id":"a","title":"a"}', "<<<<<<< HEAD")],
  ["invalid-list", 7, "passes", prd({ ...story("A"), passes: "soon" })],
  ["invalid-list", 4, "cannot be an id", prd(story("A\nSigned-off-by: b"))],
  ["invalid-list", 1, "too deeply", `{"a":${"[".repeat(50_000)}`],
])("%s is refused at line %i, with %s", (code, line, words, source) => {
  const error = refusal(source);
  expect(error).toMatchObject({ code, line, file: "list", message: expect.stringContaining(words) });
  expect(error.message.startsWith(`list:${line}: `)).toBe(true);
});

test("another encoding is named", () => {
  expect(refusal(Buffer.from("\ufeff- [ ] a", "utf16le")).message).toContain("UTF-16");
  expect(refusal(Buffer.from("- [ ] a\n- [ ] café", "latin1"))).toMatchObject({ code: "not-text", line: 2 });
});

test("the longest chain is read, and a list past a limit is refused", () => {
  const chain = Array.from({ length: MAX_TASKS - 1 }, (_, i) => `- [ ] T${i} a\n  - needs: T${i + 1}\n`).join("");
  expect(read(`${chain}- [ ] T${MAX_TASKS - 1} a`).tasks).toHaveLength(MAX_TASKS);
  expect(refusal("- [ ] T1 a\n".repeat(MAX_TASKS + 1))).toMatchObject({ code: "list-too-large", line: MAX_TASKS + 1 });
  expect(refusal(`{"userStories":[${"{},".repeat(MAX_TASKS + 1)}]}`).code).toBe("list-too-large");
  expect(refusal(new Uint8Array(MAX_BYTES + 1)).code).toBe("list-too-large");
});

test("tasks from no file are refused without a line", () => {
  const tasks = [
    { id: "#1", needs: ["#2"] },
    { id: "#2", needs: ["#1"] },
  ];
  expect(() => checkTasks(tasks, "issues")).toThrow(/^issues: .*#1 -> #2 -> #1/);
});
