import { describe, expect, test } from "vitest";
import type { Project } from "../harness.js";
import { BRANCH, night, task, withList } from "./nights.js";
import { committed, KINDS } from "./runs.js";
import { agent, FIX, sums, testOf, workflow } from "./sums.js";

const CHECK = "grep -q new code.txt";
const AGENT = 'if grep -q "Add a note"; then echo note > note.txt; else echo new > code.txt; fi';
const revise = (p: Project, id = "r", ...more: string[]) => p.json("revise", id, "Add a note", "--id", "f", ...more);
const filesOn = (p: Project, branch: string) => p.git("diff", "--name-only", "HEAD", branch).trim().split("\n");

describe.concurrent("the follow-up of a", () => {
  const [GOAL, WORKFLOW, SCRIPT] = KINDS;
  const finished = async (t, kind, work = {}) => {
    const p = committed(t.onTestFinished, { ".dogged/config.yaml": `checks: ["${CHECK}"]\n` });
    await p.json(...kind.args(p, { agent: AGENT, check: CHECK, ...work }));
    return p;
  };

  test.for([GOAL, SCRIPT])("$kind is shipped with the earlier work, and without an edit by hand", async (kind, t) => {
    const p = await finished(t, kind);
    p.write({ "spec.md": "mine\n" });
    expect(await revise(p)).toMatchObject({ status: "succeeded", follows: "r", checks: [CHECK], size: { files: 2 } });
    const [own, all] = [await p.run(["diff", "f", "--stat"]), await p.json("diff", "f", "--all")];
    expect([own.stdout.includes("code.txt"), own.stderr.includes("dogged diff f --all")]).toEqual([false, true]);
    expect(all.changes.map(({ path }) => path)).toEqual(["code.txt", "note.txt"]);
    expect((await p.json("ship", "r")).error).toMatchObject({ code: "followed-up", hint: "dogged ship f" });
    await p.json("ship", "f", "--branch", "all");
    expect([filesOn(p, "all"), p.read("spec.md")]).toEqual([["code.txt", "note.txt"], "mine\n"]);
  });

  test.for([GOAL, WORKFLOW])("$kind takes over its worktree, and one apply brings in both", async (kind, t) => {
    const p = await finished(t, kind, { worktree: true });
    expect(await revise(p)).toMatchObject({ outstanding: { work: "apply" }, size: { files: 2 } });
    expect([p.exists("note.txt"), (await p.json("apply", "r")).error.code]).toEqual([false, "followed-up"]);
    await p.json("apply", "f");
    expect([p.read("code.txt"), p.read("note.txt")]).toEqual(["new\n", "note\n"]);
  });
});

describe.concurrent("a follow-up", () => {
  test("of a goal is judged with the earlier work, which never leaves the files", async (t) => {
    const p = sums(t.onTestFinished);
    const more = testOf("adds zero", 'require("node:assert").equal(add(1, 0), 1);');
    const cheat = "echo 'module.exports = (a, b) => { if (a === 2 && b === 3) return 5; return a - b; };' > src/add.js";
    const work = `if [ $N = 1 ]; then ${cheat}; cat > test/zero.test.js <<'END'\n${more}END\nelse ${FIX}; echo // >> test/zero.test.js; fi`;
    const check = '[ -e test/zero.test.js ] || echo "$PWD" >> "$STAGE/without"; node --test';
    const first = await p.json("goal", "Mend add", "--check", check, ...agent(work), "--id", "r", "--branch", "sum");
    expect(first.concerns).toMatchObject([{ code: "special-case" }]);
    const second = await revise(p);
    expect(second).toMatchObject({ status: "succeeded", concerns: [], undone: [], size: { files: 2 } });
    expect(second.evidence).toMatchObject({
      fixedTests: [expect.stringContaining("adds")],
      newTests: [expect.stringContaining("adds zero")],
    });
    expect(
      p
        .lines("without")
        .slice(1)
        .filter((folder) => folder.includes("worktrees")),
    ).toEqual([]);
    expect(p.git("log", "--format=%s", "sum")).toBe("Revise: Mend add\nMend add\nstart\n");
  });

  test("of a workflow has its node's agent, and the checks that passed in it with their variables", async (t) => {
    const [, command] = agent("[ $N = 1 ] && echo new > code.txt || echo broken > code.txt");
    const config = JSON.stringify({ agents: { coder: { driver: "command", command } } });
    const p = committed(t.onTestFinished, { ".dogged/config.yaml": config });
    const verify = { needs: "work", run: 'grep -q "$WORD" code.txt', env: { WORD: "new" } };
    await p.json(...workflow(p, { work: { prompt: "Work", agent: "coder" }, verify }));
    const { status, checks } = await revise(p, "r", "--max-rejections", "1");
    expect([status, checks]).toEqual(["blocked", ['export WORD=new; grep -q "$WORD" code.txt']]);
    expect((await revise(p, "r", "--id", "g")).error.code).toBe("followed-up");
    expect((await revise(p, "f", "--id", "g")).error.code).toBe("not-succeeded");
    await p.json("cancel", "f");
    expect((await p.json("status", "r")).overview.actions).toContain("revise");
  });

  test("that changes nothing says so", async (t) => {
    const p = committed(t.onTestFinished);
    await p.json("goal", "Work", "--check", CHECK, ...agent("echo new > code.txt"), "--id", "r");
    expect(await revise(p)).toMatchObject({ status: "succeeded", turns: 2, concerns: [{ code: "unchanged" }] });
  });

  test("of a backlog adds a commit to its branch, under the checks of all its tasks", async (t) => {
    const p = withList(t.onTestFinished, task("T1") + task("T2"));
    await night(p, '"") echo note > note.txt; claim ;;', "--check", 'test -f "$DOGGED_TASK.txt"');
    const { status, checks, delivery, size } = await revise(p);
    expect([status, delivery.branch, size.files]).toEqual(["succeeded", BRANCH, 4]);
    expect(checks).toEqual(
      expect.arrayContaining(["test -f T2.txt", 'export DOGGED_TASK=T1; test -f "$DOGGED_TASK.txt"']),
    );
    expect(filesOn(p, BRANCH)).toEqual(["T1.txt", "T2.txt", "note.txt", "tasks.md"]);
  });
});

test.concurrent("a rerun with a message goes on from the agent that changed the files", async (t) => {
  const p = committed(t.onTestFinished);
  const nodes = { work: { prompt: "Work" }, gate: { needs: "work", approval: "Good?" } };
  await p.json(...workflow(p, nodes), ...agent("echo $N > code.txt"));
  const rerun = await p.json("rerun", "r", "--message", "code.txt:1 is wrong");
  expect([rerun.status, p.read("code.txt")]).toEqual(["awaiting-approval", "2\n"]);
  expect(p.staged("prompt-2")).toContain("code.txt:1 is wrong");
});
