import { describe, test } from "vitest";
import { hold } from "../harness.js";
import { BRANCH, codes, landed, leftovers, night, onBranch, statuses, steer, task, withList } from "./nights.js";

/** Shell: waits until the branch has the task's commit. */
const after = (id: string) =>
  `until [ ! -d "$STAGE" ] || git cat-file -e ${BRANCH}:${id}.txt 2>/dev/null; do sleep 0.1; done`;
/** Shell: waits until the task's agent has begun. */
const beside = (id: string) => hold(`prompt-${id}`);

/** Each file in `test` is a script that must succeed. */
const TESTS = 'for file in test/*; do sh "$file" || exit 1; done';
const TESTED = { "test/old.test.sh": "true\n" };
const writeTest = (name: string, wants: string) => `echo "test -f ${wants}" > test/${name}.test.sh; claim`;

describe.concurrent("a backlog's merge queue", () => {
  test("sends a conflict back to its agent, and joins additions to a changelog itself", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, task("T1") + task("T2") + task("T3"), {
      "CHANGELOG.md": "# Changes\n\n- old\n",
    });
    const cases = `T1) ${beside("T2")}; echo one > code.txt; echo "- one" >> CHANGELOG.md;;
      T2) ${after("T1")}; ${beside("T3")}; if grep -q "<conflicts>" "$P"; then echo both; else echo two; fi > code.txt;;
      T3) ${after("T2")}; echo "- three" >> CHANGELOG.md;;`;
    Object.assign(p.env, { DOGGED_MAX_WORKERS: "3" });

    const result = await night(p, cases, "--parallel", "3");

    expect([result.status, landed(p), leftovers(p)]).toEqual(["succeeded", ["T1", "T2", "T3"], []]);
    expect(p.lines("calls").sort()).toEqual(["T1", "T2", "T2", "T3"]);
    expect(onBranch(p, "code.txt")).toBe("both\n");
    expect(onBranch(p, "CHANGELOG.md")).toBe("# Changes\n\n- old\n- one\n- three\n");
  });

  test("never commits two tasks that fail together, and takes a person's mend", async ({ expect, onTestFinished }) => {
    const p = withList(onTestFinished, task("T1") + task("T2"));
    const check = "if test -f T1.txt && test -f T2.txt && ! test -f both; then echo They clash; exit 1; fi";
    const cases = `T1) ${beside("T2")};; T2) ${after("T1")}; grep -q "They clash" "$P" && ! test -f both && ask How?;;`;

    const parked = await night(p, cases, "--check", check, "--parallel", "2");
    expect([statuses(parked), landed(p)]).toEqual(["T1 done, T2 blocked", ["T1"]]);
    p.git("-C", parked.tasks[1].worktree, "mv", "spec.md", "both");

    expect(await steer(p, "send", "r", "I have mended it")).toMatchObject({ status: "succeeded" });
    expect([landed(p), onBranch(p, "both")]).toEqual([["T1", "T2"], "spec\n"]);
  });

  test("lands tests that were written first with the last task of their phase", async ({ expect, onTestFinished }) => {
    const list = `## Phase 1: Files
### Tests (write these first, and ensure they fail)
- [ ] T001 [P] Test for a
- [ ] T002 [P] Test for b
### Implementation
- [ ] T003 [P] Make a
- [ ] T004 [P] Make b
## Phase 2: More
### Tests (write these first, and ensure they fail)
- [ ] T005 Test for c
### Implementation
- [ ] T006 Make c
`;
    const cases = `T001) ${writeTest("a", "T003.txt")};; T002) ${writeTest("b", "T004.txt")};; T005) ${writeTest("c", "T006.txt")};;
      T003) ${beside("T004")};; T004) ${beside("T003")};; T006) grep -q "turn 2" "$P" || { touch wrong; claim; };;`;
    const p = withList(onTestFinished, list, TESTED);

    const result = await night(p, cases, "--check", TESTS, "--parallel", "2");

    expect([result.status, landed(p), leftovers(p)]).toEqual(["succeeded", ["T001+T002+T003+T004", "T005+T006"], []]);
    expect(p.lines("calls").sort()).toEqual(["T001", "T002", "T003", "T004", "T005", "T006", "T006"]);
    expect(onBranch(p, "tasks.md")).toBe(list.replaceAll("[ ]", "[x]"));
  });

  test("has failing tests made to pass by their own task, if the next is skipped", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, `- [ ] T1 Write failing tests for a\n${task("T2", "needs: T1")}`, TESTED);
    const cases = `T1) test -f test/a.test.sh && touch a; ${writeTest("a", "a")};; T2) ask Why?;;`;
    expect(statuses(await night(p, cases, "--check", TESTS))).toBe("T1 pending, T2 blocked");
    expect(p.git("branch", "--list", BRANCH)).toBe("");

    expect(statuses(await steer(p, "skip", "r", "T2"))).toBe("T1 done, T2 skipped");
    expect([landed(p), onBranch(p, "a")]).toEqual([["T1"], ""]);
  });

  test("says which tasks nothing proves, and which a later one has broken", async ({ expect, onTestFinished }) => {
    const p = withList(
      onTestFinished,
      `${task("T1")}- [ ] T2 Tidy up\n- [ ] T3 Polish\n  - check: \`test -f code.txt\`\n`,
    );
    const result = await night(p, "T2) rm T1.txt;;");
    expect(result.tasks.map(codes)).toEqual([[], ["unproven"], ["already-green"]]);
    expect(codes(result)).toContain("check-fails-later");
  });

  test("holds a task to hidden checks, and with --strict to a person's approval", async ({
    expect,
    onTestFinished,
  }) => {
    const p = withList(onTestFinished, task("T1") + task("T2"));
    const hidden = 'test "$DOGGED_TASK" != T1 || test -f secret-wish';
    const parked = await night(p, "", "--hidden-check", hidden, "--max-rejections", "2");
    expect([statuses(parked), landed(p)]).toEqual(["T1 blocked, T2 done", ["T2"]]);
    expect(p.staged("prompt-T1")).not.toContain("secret-wish");

    const q = withList(onTestFinished, "- [ ] T1 Polish\n");
    expect(await night(q, "", "--check", "test -f code.txt", "--strict")).toMatchObject({
      status: "awaiting-approval",
    });
    expect(await steer(q, "reject", "r", "T1", "-m", "Shinier")).toMatchObject({ status: "awaiting-approval" });
    expect([q.staged("prompt-T1").includes("Shinier"), q.git("branch", "--list", BRANCH)]).toEqual([true, ""]);
    expect(await steer(q, "approve", "r")).toMatchObject({ status: "succeeded" });
    expect([landed(q), q.lines("calls")]).toEqual([["T1"], ["T1", "T1"]]);
  });
});
