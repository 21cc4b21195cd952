import { describe, expect, test } from "vitest";
import { lines, needs, read, tasks, titles } from "./lists.js";

describe("a checklist", () => {
  test("gives each task its details, checks, criteria, needs and place", () => {
    const list = read(
      lines(
        ...["# Importer", "", "## Amounts", "Keep cents as integers.", ""],
        ...[
          "- [x] T1 Parse amounts",
          "- [ ] T2 Round them",
          "- [ ] T3 Use both",
          "  Only in `import.js`.",
          "  - mind the header",
        ],
        ...["  - needs: T1", "  - depends on T2", "  - check: `npm test`", "  - check: test -f out.csv"],
        ...["  - criteria:", "    - [ ] 1,200 is read", "    - totals add up"],
      ),
    );
    expect(list).toMatchObject({ format: "markdown", title: "Importer", warnings: [] });
    expect(list.tasks.map(({ state }) => state)).toEqual(["done", "open", "open"]);
    expect(list.tasks[2]).toEqual({
      ...{ id: "T3", title: "Use both", text: "Only in `import.js`.\n- mind the header", line: 8 },
      ...{ needs: ["T1", "T2"], checks: ["npm test", "test -f out.csv"], criteria: ["totals add up", "1,200 is read"] },
      ...{ state: "open", optional: false, expectsFailingTests: false },
      ...{ section: ["Amounts"], context: "Keep cents as integers." },
    });
  });

  test("takes any bullet, a loose box, and a box in a heading or in HTML", () => {
    expect(
      titles(
        "* [ ] a",
        "+ [X] b",
        "1. [ ] c",
        "-[ ] d",
        "- [] e",
        "- [ x] f",
        "<details>",
        "- [ ] g",
        "</details>",
        "## [ ] h",
      ),
    ).toEqual([..."abcdefgh"]);
  });

  test("has no tasks in front matter, code, comments, quotations, legends and links", () => {
    expect(
      titles(
        ...[
          "---",
          "tags:",
          "- [x] no",
          "---",
          "Legend:",
          "- [ ] waits",
          "- [x] merged",
          "",
          "- [ ] one",
          "  ```md",
          "  - [ ] no",
        ],
        ...["  ```", "````", "```", "- [ ] no", "```", "````", "~~~", "- [ ] no", "~~~", "<!--", "", "- [ ] no", "-->"],
        ...[
          "<!-- - [ ] no -->",
          "> - [ ] no",
          "- [P] no",
          "- [x](https://example.com)",
          "",
          "Like so:",
          "",
          "    - [ ] no",
          "",
        ],
        ...[
          "## Marks",
          "- [ ] Not started",
          "- [x] Done",
          "",
          "## More",
          "- [ ] = open",
          "- [ ] two <!-- later:",
          "- [ ] no",
          "-->",
        ],
        ...["- [ ] Escape `<!--` in pages", "- [ ] three"],
      ),
    ).toEqual(["one", "two", "Escape `<!--` in pages", "three"]);
  });

  test("keeps the tasks of a section that is about a legend", () => {
    expect(titles("## Legend", "- [ ] Draw it", "- [ ] Colour it")).toEqual(["Draw it", "Colour it"]);
  });

  test("says so when a fence that is never closed hides the rest", () => {
    expect(read(lines("- [ ] a", "", "```", "- [ ] b")).warnings).toEqual([
      expect.stringMatching(/^list:3: .*never closed/),
    ]);
  });

  test("keeps bullets and checks that are not indented, and joins a wrapped title", () => {
    const long = "Move the parsing of amounts and of dates out of the importer and";
    expect(
      tasks(`- [ ] ${long}`, "  into a module", "- keep the API", "- check: `make`", "- Web", "  - [ ] b"),
    ).toMatchObject([
      { title: `${long} into a module`, text: "- keep the API", checks: ["make"] },
      { title: "b", section: ["Web"] },
    ]);
  });

  test("skips what is struck out or cancelled, and leaves other marks open", () => {
    const all = tasks("- [ ] ~~a~~", "- [-] b", "- [~] c", "- [ ] Drop ~~old~~", "- [ ] e (optional)");
    expect(all.map(({ state }) => state)).toEqual(["skipped", "skipped", "open", "open", "open"]);
    expect(all.map(({ optional }) => optional)).toEqual([false, false, false, false, true]);
  });

  test.each([
    ["- **Check:** `a`", ["a"]],
    ["- checks: `a`, `b`", ["a", "b"]],
    ["- check: `` echo `date` ``", ["echo `date`"]],
    ["- check: `a` passes", ["a"]],
    ["- Check: npm test", ["npm test"]],
    ["- checks:\n    - `a`\n    - b", ["a", "b"]],
    ["- check:\n    ```sh\n    a\n    b\n    ```", ["a\nb"]],
    ["- check: `a`\n    - this is slow", ["a"]],
    ["- Check: the button is blue", []],
    ["- Check `package.json`", []],
    ["```\n  - check: `a`\n  ```", []],
  ])("reads the checks of %j", (item, checks) => {
    expect(tasks("- [ ] a", `  ${item}`)[0]?.checks).toEqual(checks);
  });

  test("gives a group's needs and prose to its tasks, and its check to the last", () => {
    const all = tasks(
      ...[
        "- [ ] T1 a",
        "- [ ] T2 Search",
        "  Use the index.",
        "  - needs: T1",
        "  - check: `e2e`",
        "  - [ ] T3 b",
        "  - [ ] T4 c",
      ],
      ...["- [ ] T5 d", "  - needs: T2"],
    );
    expect(all.slice(1)).toMatchObject([
      { id: "T3", needs: ["T1"], checks: [], section: ["Search"], context: "Use the index." },
      { id: "T4", needs: ["T1", "T3"], checks: ["e2e"] },
      { id: "T5", needs: ["T3", "T4"] },
    ]);
  });

  test("bounds the context", () => {
    expect(tasks("## A", "word ".repeat(9000), "", "- [ ] a")[0]?.context.length).toBeLessThanOrEqual(4000);
  });
});

describe("ids", () => {
  test.each([
    ["T010a Do", "T010a"],
    ["**T1** Do", "T1"],
    ["**T1: Do**", "T1"],
    ["**#6** Do", "#6"],
    ["[AUTH-12] Do", "AUTH-12"],
    ["A1: Do", "A1"],
    ["Task 3: Do", "3"],
    ["Do {#do-it}", "do-it"],
  ])("%s has an id", (head, id) => {
    expect(tasks(`- [ ] ${head}`)).toMatchObject([{ id, title: "Do" }]);
  });

  test("are not taken from titles that only start like one", () => {
    const all = [
      "S3 uploads",
      "S3 links",
      "UTF-8 names",
      "10 fixtures",
      "P1: crash",
      "[US1] a",
      "[US1] b",
      "2.5 s timeout",
    ];
    expect(titles(...all.map((title) => `- [ ] ${title}`))).toEqual(all);
  });

  test("come from the title, and tell tasks with one title apart", () => {
    const ids = tasks(
      "## A",
      "- [ ] Write the tests",
      "## B",
      "- [ ] Write the tests",
      "- [ ] Write the tests",
      "- [ ] 写文档",
    ).map(({ id }) => id);
    expect(new Set(ids).size).toBe(4);
    expect(ids[0]).toMatch(/^write-tests-\w{5}$/);
    expect(ids[3]).toMatch(/^task-\w{5}$/);
  });

  test("may be any first word or title that another task needs", () => {
    const [, second, third] = tasks(
      "- [ ] parse: Amounts",
      "- [ ] Round, then sum",
      "- [ ] Use",
      "  - needs: parse",
      "  - needs: Round, then sum",
    );
    expect(third?.needs).toEqual(["parse", second?.id]);
  });
});

test.each([
  ["(depends on T1, T2 and T3)", "T1 T2 T3"],
  ["(depends on T1-T3)", "T1 T2 T3"],
  ["(after T2)", "T2"],
  ["depends\u00a0on\u00a0T2", "T2"],
  ["\n  - needs: T1..T3", "T1 T2 T3"],
  ["\n  - needs: T1 T3", "T1 T3"],
  ["\n  - needs: [t1, `T2`]", "T1 T2"],
  ["\n  - **Depends on:** T1 (the parser), T2", "T1 T2"],
  ["\n  - needs:\n    - T1\n    - T2", "T1 T2"],
  ["\n  - needs: none", ""],
  ["\n  - depends on the database", ""],
  ["\n  - depends on: the database", ""],
  ["\n  - Dependencies: react, zod", ""],
  ["\n  - needs testing", ""],
  ["depends on S3 and 2 queues", ""],
  ["no longer depends on T1", ""],
  ["prints `depends on T9`", ""],
])("the words %j need %j", (words, expected) => {
  expect(needs(lines("- [ ] T1 a", "- [ ] T2 b", "- [ ] T3 c", `- [ ] T4 d ${words}`)).T4).toBe(expected);
});
