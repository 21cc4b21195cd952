import { describe, expect, test } from "vitest";
import { lines, needs, read, tasks } from "./lists.js";

describe("spec-kit", () => {
  test("phases are barriers, and only neighbours with [P] run side by side", () => {
    const source = lines(
      ...["## Phase 1", "- [ ] T001 a", "- [ ] T002 [P] b", "- [ ] T003 [US1] [P] c", "## Phase 2", "- [ ] T004 [P] d"],
      ...["- [ ] T005 [P] e", "- [ ] T006 f (depends on T001)"],
    );
    expect(read(source).format).toBe("spec-kit");
    expect(needs(source)).toEqual({
      ...{ T001: "", T002: "T001", T003: "T001" },
      ...{ T004: "T002 T003", T005: "T002 T003", T006: "T001 T004 T005" },
    });
  });

  test("a task that is done early or cancelled releases nothing and holds nothing", () => {
    expect(needs(lines("## Phase 1", "- [ ] T001 a", "- [x] T002 b", "- [-] T003 c", "- [ ] T004 d")).T004).toBe(
      "T002 T001",
    );
  });

  test("a written dependency on a later task wins over the order", () => {
    expect(needs(lines("## Phase 1", "- [ ] T001 a (depends on T002)", "- [ ] T002 b"))).toEqual({
      T001: "T002",
      T002: "",
    });
  });

  test("a box with no id is a task, a step of the task above, or about the list", () => {
    expect(
      tasks(
        "## Phase 1",
        "- [ ] T001 a",
        "  - [ ] step",
        "- [ ] TXXX b",
        "- [ ] TXXX c",
        "## Validation Checklist",
        "- [ ] no",
      ),
    ).toMatchObject([{ id: "T001", criteria: ["step"] }, { title: "b" }, { title: "c" }]);
  });

  test("two wide phases take dependencies in proportion to their size", () => {
    const phase = (n: number) => [
      `## Phase ${n}`,
      ...Array.from({ length: 300 }, (_, i) => `- [ ] T${n * 1000 + i} [P] a`),
    ];
    const list = read(lines(...phase(1), ...phase(2)));
    expect(list.tasks.flatMap((task) => task.needs)).toHaveLength(599);
    expect(list.warnings).toEqual([expect.stringContaining("T2000 runs alone")]);
  });
});

describe("Kiro and OpenSpec", () => {
  test("the number gives the nesting, whatever the indentation", () => {
    const list = read(
      lines(
        "- [ ] 1. Store",
        "- [-] 1.1 a",
        "    - [ ]* 1.2 b",
        "  - [ ] 2. c",
        "    - _Depends: 1_",
        "    - _Requirements: 1.1_",
      ),
    );
    expect(list.format).toBe("kiro");
    expect(list.tasks).toMatchObject([
      { id: "1.1", state: "open", section: ["Store"], needs: [] },
      { id: "1.2", optional: true, section: ["Store"], needs: [] },
      { id: "2", needs: ["1.1", "1.2"], section: [], text: "- _Requirements: 1.1_" },
    ]);
  });

  test("a list that uses (P) is sequential elsewhere", () => {
    expect(needs(lines("- [ ] 1. a", "- [ ] 2. (P) b", "- [ ] 3. (P) c", "- [ ] 4. d"))).toEqual({
      1: "",
      2: "1",
      3: "1",
      4: "2 3",
    });
  });

  test("a heading's number stands for its tasks, and a count for none", () => {
    const source = lines(
      "## 1. A",
      "- [ ] 1.1 a",
      "- [ ] 1.2 It depends on 2 services",
      "## 2. B",
      "- [ ] 2.1 c (depends on 1)",
    );
    expect(read(source).format).toBe("openspec");
    expect(needs(source)).toEqual({ "1.1": "", "1.2": "", "2.1": "1.1 1.2" });
  });
});

describe("tests that are meant to fail", () => {
  test.each([
    "- [ ] Write failing tests for the parser",
    "- [ ] Add a failing unit test for rounding",
    "- [ ] TDD red: rounding",
    "- [ ] Write\u00a0failing tests",
    "- [ ] Test the parser\n  - These tests should fail until the next task",
    "## Tests\n> Write these tests **FIRST**, ensure they FAIL\n\n- [ ] Cover the parser",
    "## Phase 2: Tests First (TDD)\n### Contracts\n- [ ] Contract test for GET /a",
    "## Tests (RED)\n- [ ] Parser",
  ])("are expected of %j", (source) => {
    expect(tasks(source)[0]?.expectsFailingTests).toBe(true);
  });

  test.each([
    "- [ ] Fix the failing tests",
    "## Tests first\n- [ ] Re-implement loading (14 tests pass)",
    "- [ ] Implement RED phase test generation",
    "- [ ] Add a retry for failing tests",
    "- [ ] Write a failing test, then make it pass",
    "- [ ] Test that a bad login fails\n  - the test should fail if the hash is ignored",
    "- [ ] Let conflicts fail for now",
    "- [ ] Add rounding\n  - Write a failing test\n  - Implement it",
    "## Story\nWrite the tests first, and ensure they fail.\n\n- [ ] Create the model",
    "## Core (only after tests are failing)\n- [ ] Add a test helper",
    "# Plan\nTests must fail before implementation.\n## Polish\n- [ ] More unit tests",
  ])("are not expected of %j", (source) => {
    expect(tasks(source)[0]?.expectsFailingTests).toBe(false);
  });
});
