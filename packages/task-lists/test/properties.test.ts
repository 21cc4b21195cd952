import fc from "fast-check";
import { expect, test } from "vitest";
import { formatTaskList, type ListedTask, TaskListError, taskSchema } from "../src/index.js";
import { json, jsonl, lines, mark, read, restore } from "./lists.js";

const settings = { seed: 1, numRuns: 100 };

/** Pieces that mean something to the reader. */
const PIECES = [
  ...[
    "a",
    "Word",
    "é😀",
    " ",
    " ",
    "\n",
    "\n  ",
    "\t",
    "\r",
    "- ",
    "- [ ] ",
    "[x]",
    "[P] ",
    "T1 ",
    "T001 ",
    "1. ",
    "# ",
    "> ",
    "`",
    "```",
  ],
  ...[
    "<!--",
    "-->",
    "check: ",
    "needs: ",
    "criteria:",
    "depends on ",
    "**",
    "~~",
    "{#a}",
    "(optional)",
    "---",
    "= ",
    ", ",
    "Legend",
  ],
  ...["Phase 1", "Write failing tests", "Done", "a line that is long enough to have been wrapped by an editor"],
];
const words = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(""));
const anyId = fc.constantFrom(
  "T1",
  "T2",
  "T001",
  "T002",
  "1",
  "1.1",
  "#4",
  "US-1",
  "a",
  "A",
  "a b",
  "none",
  "x,y",
  "é",
);

const anyTasks = fc
  .uniqueArray(
    fc.record({
      ...{ id: anyId, title: words, text: words, context: fc.oneof(fc.constant(""), words) },
      ...{ criteria: fc.array(words, { maxLength: 2 }), checks: fc.array(words, { maxLength: 2 }) },
      ...{ section: fc.array(words, { maxLength: 2 }), needs: fc.uniqueArray(anyId) },
      ...{
        state: fc.constantFrom("open", "done", "skipped"),
        optional: fc.boolean(),
        expectsFailingTests: fc.boolean(),
      },
    }),
    { selector: ({ id }) => id, minLength: 1, maxLength: 5 },
  )
  .map((tasks) =>
    tasks.map((task, index) =>
      taskSchema.parse({
        ...task,
        needs: task.needs.filter((need) => tasks.slice(0, index).some(({ id }) => id === need)),
      }),
    ),
  );
const withoutLines = (tasks: ListedTask[]) => tasks.map((task) => ({ ...task, line: 0 }));

test("any tasks are read back as they were written", () => {
  const property = fc.property(anyTasks, (tasks) => {
    expect(withoutLines(read(formatTaskList(tasks)).tasks)).toEqual(tasks);
  });
  fc.assert(property, settings);
});

test("ordinary tasks are written as a person would write them", () => {
  const tasks = [
    { id: "T1", title: "Parse", text: "Mind the commas.", checks: ["npm test"] },
    { id: "use-it", title: "Use it", needs: ["T1"], criteria: ["Totals add up"], section: ["Importer"] },
  ];
  expect(formatTaskList(tasks.map((task) => taskSchema.parse(task)))).toBe(
    lines(
      ...["- [ ] T1 Parse", "  Mind the commas.", "  - check: `npm test`", "", "## Importer", ""],
      ...["- [ ] Use it {#use-it}", "  - needs: T1", "  - criteria:", "    - Totals add up"],
    ),
  );
});

type Row = { title: string; done: boolean };
const box = ({ done }: Row) => (done ? "- [x]" : "- [ ]");
const WRITERS: ((rows: Row[]) => string)[] = [
  (rows) => lines("# Plan", ...rows.map((row) => `${box(row)} ${row.title}\n  - detail\n  - check: \`make\``)),
  (rows) => lines(...rows.map((row, i) => `## Phase ${i}\n\nProse\n\n${box(row)} T00${i} [P] ${row.title}`)),
  (rows) =>
    lines(
      "- [ ] 1. All",
      ...rows.map((row, i) => `  ${box(row)} 1.${i} ${row.title}\n    - detail`),
      "  - [ ] 1.99 More",
    ),
  (rows) => json({ userStories: rows.map(({ title, done }, id) => ({ id: `S${id}`, title, passes: done })) }),
  (rows) =>
    json({ master: { tasks: rows.map(({ title, done }, id) => ({ id, status: done ? "done" : "pending", title })) } }),
  (rows) => jsonl(...rows.map(({ title, done }, id) => ({ id: `b-${id}`, title, status: done ? "closed" : "open" }))),
];
const SAVERS: ((text: string) => string)[] = [
  (text) => text.replaceAll("\n", "\r\n"),
  (text) => text.replaceAll("\n", "\r"),
  (text) => `\ufeff${text}`,
  (text) => text.replace(/^ +/gm, (margin) => margin.repeat(2)),
  (text) => text.replace(/^ +/gm, (margin) => "\t".repeat(margin.length / 2)),
  (text) => text.replace(/^(?=.)/gm, "    "),
  (text) => text.replaceAll("\n", "  \n"),
  (text) => text.trimEnd(),
];
const title = fc
  .array(fc.constantFrom("Add", "café", "😀", "`[ ]`", '"false"', "日本"), { minLength: 1, maxLength: 4 })
  .map((all) => all.join(" "));
const rows = fc.array(fc.record({ title, done: fc.boolean() }), { minLength: 1, maxLength: 6 });
const writer = fc.constantFrom(...WRITERS);
const saver = fc.constantFrom(...SAVERS);

test("a list reads the same however it was saved", () => {
  const property = fc.property(rows, writer, saver, (all, write, save) => {
    expect(read(save(write(all)))).toEqual(read(write(all)));
  });
  fc.assert(property, settings);
});

test("marking changes only the mark, and restoring puts it back", () => {
  const property = fc.property(rows, writer, saver, fc.nat(), fc.boolean(), (all, write, save, pick, done) => {
    const index = pick % all.length;
    const source = save(write(all));
    const marked = mark(source, read(source).tasks[index]?.id ?? "", done);
    expect(marked).toBe(save(write(all.map((row, i) => (i === index ? { ...row, done } : row)))));
    expect(restore(source, marked)).toBe(source);
  });
  fc.assert(property, settings);
});

test("an id from a title outlasts any change to the other tasks", () => {
  const idOf = (all: Row[]) =>
    read(lines(...all.map((row) => `${box(row)} ${row.title}`))).tasks.find((task) => task.title === "Mine")?.id;
  const property = fc.property(rows, rows, fc.boolean(), (before, after, done) => {
    expect(idOf([...before, { title: "Mine", done }, ...after])).toBe("mine-pitz6");
  });
  fc.assert(property, settings);
});

test("any text is read or refused, and nothing else is thrown", () => {
  const property = fc.property(fc.array(words), (parts) => {
    try {
      for (const task of read(parts.join("\n- [ ] ")).tasks) expect(taskSchema.parse(task)).toEqual(task);
    } catch (error) {
      if (!(error instanceof TaskListError)) throw error;
    }
  });
  fc.assert(property, settings);
});
