import { expect, test } from "vitest";
import { json, lines, mark, read, restore } from "./lists.js";

test("Kiro's and Task Master's parents are ticked with their last task, and others are not", () => {
  const kiro = lines("- [ ] 1. a", "  - [ ] 1.1 b", "  - [ ] 1.2 c", "  - [ ]* 1.3 d");
  const half = mark(kiro, "1.1");
  expect(half).toBe(kiro.replace("[ ] 1.1", "[x] 1.1"));
  expect(mark(half, "1.2")).toBe(kiro.replaceAll("[ ] ", "[x] "));
  expect(mark(mark(half, "1.2"), "1.2", false)).toBe(half);

  const master = json({
    tasks: [{ id: 1, title: "a", status: "pending", subtasks: [{ id: 1, title: "b", status: "pending" }] }],
  });
  expect(mark(master, "1.1")).toBe(master.replaceAll("pending", "done"));
  expect(mark(lines("- [ ] T1 a", "  - [ ] T2 b"), "T2")).toBe(lines("- [ ] T1 a", "  - [x] T2 b"));
});

test("JSON keeps its comments, escapes and number forms, and gets a mark that it lacks", () => {
  const source =
    '{"userStories":[ // all\r\n{"passes" :false,"id":"A","title":"\\u00e9 😀","priority":1.0e0},{"id":"B","title":"b"},]}';
  expect(mark(source, "A")).toBe(source.replace("false", "true"));
  expect(read(mark(source, "B")).tasks[1]?.state).toBe("done");
  expect(read(restore(source, mark(source, "B"))).tasks[1]?.state).toBe("open");
});

test("a tick is written as the file's others are, and one that is there stays", () => {
  expect(mark(lines("- [X] T1 a", "- [] T2 b"), "T2")).toBe(lines("- [X] T1 a", "- [X] T2 b"));
  expect(mark("- [✓] T1 a", "T1")).toBe("- [✓] T1 a");
});

test("a task that is missing, a group or there twice cannot be marked", () => {
  expect(() => mark("- [ ] T1 a", "T2")).toThrow('no task "T2"');
  expect(() => mark(lines("- [ ] T1 a", "  - [ ] T2 b"), "T1")).toThrow("only groups");
  expect(() => mark(lines("- [ ] T1 a", "- [ ] T1 b"), "T1")).toThrow("repeated");
});

test("restoring undoes every tick and keeps the other edits", () => {
  const before = lines("- [X] Old", "- [ ] 1. a", "  - [~] 1.1 b", "    - [ ] step", "- [ ] Reword me", "- [x] Kept");
  const after = lines(
    "- [x] New",
    "- [ ] Old",
    "- [x] 1. a",
    "  - [x] 1.1 b",
    "    - [x] step",
    "- [x] Reworded",
    "- [x] Kept, too",
    "  - needs: T9",
  );
  expect(restore(before, after)).toBe(
    lines(
      "- [ ] New",
      "- [X] Old",
      "- [ ] 1. a",
      "  - [~] 1.1 b",
      "    - [ ] step",
      "- [ ] Reworded",
      "- [x] Kept, too",
      "  - needs: T9",
    ),
  );
});

test("restoring covers every tag of a Task Master file", () => {
  const tasks = [{ id: 1, title: "a", status: "review" }];
  const before = json({ master: { tasks }, web: { tasks } });
  expect(restore(before, before.replaceAll("review", "done"))).toBe(before);
});
