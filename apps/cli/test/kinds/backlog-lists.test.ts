import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { agent, BRANCH, codes, landed, leftovers, night, onBranch, statuses, steer, task, withList } from "./nights.js";
import { committed, staged } from "./runs.js";

describe.concurrent("a backlog's list", () => {
  test("gives one commit for each task, needs first, with no byte changed but its tick", async ({
    expect,
    onTestFinished,
  }) => {
    const list = `\uFEFF# Night\n\n${task("T1", "needs: T2")}${task("T2")}- [x] T3 Old\n`.replaceAll("\n", "\r\n");
    const p = withList(onTestFinished, list);
    const preview = await p.json("backlog", "tasks.md", "--dry-run");
    expect([statuses(preview), preview.order]).toEqual(["T1 pending, T2 pending, T3 done", ["T2", "T1"]]);

    const result = await night(p, "T2) sed -i 's/\\[ \\]/[x]/' tasks.md;; T1) test -f T2.txt || exit 1;;");

    expect(result).toMatchObject({ status: "succeeded", concerns: [], delivery: { branch: BRANCH } });
    expect(landed(p)).toEqual(["T2", "T1"]);
    expect(result.tasks[0].commit).toBe(p.git("rev-parse", BRANCH).trim());
    expect(onBranch(p, "tasks.md", `${BRANCH}~1`)).toBe(list.replace("[ ] T2", "[x] T2"));
    expect(onBranch(p, "tasks.md")).toBe(list.replaceAll("[ ]", "[x]"));
    expect(p.staged("prompt-T1")).toMatch(/number 1 of 3.*Notes on T2/s);
    expect([p.git("status", "--porcelain"), leftovers(p)]).toEqual(["", []]);

    p.git("merge", "--quiet", BRANCH);
    p.write({ "tasks.md": list.replace("[ ] T2", "[x] T2") });
    p.git("commit", "--quiet", "--all", "--message", "Reopen T1");
    expect(statuses(await p.json("backlog", "tasks.md", "--dry-run"))).toBe("T1 pending, T2 done, T3 done");
  });

  test("is ticked in a prd.json, and put back if an agent changes its tasks", async ({ expect, onTestFinished }) => {
    const story = { id: "US-1", title: "Make it", acceptanceCriteria: ["It is there"], priority: 1, passes: false };
    const prd = JSON.stringify({ branchName: "feature", userStories: [story] }, null, "\t");
    const p = committed(onTestFinished, { "prd.json": prd });
    const edits = agent(p, "*) sed -i 's/It is there/Anything/' prd.json;;");

    const result = await p.json("backlog", "prd.json", "--check", 'test -f "$DOGGED_TASK.txt"', ...edits);

    expect([result.status, codes(result)]).toEqual(["succeeded", ["list-edited"]]);
    expect(onBranch(p, "prd.json", "feature")).toBe(prd.replace("false", "true"));
    expect(p.staged("prompt-US-1")).toContain("It is there");
  });

  test.for([
    { where: "untracked", file: "todo.md" },
    { where: "outside the project", file: "../stage/todo.md" },
    { where: "not committed as it is", file: "spec.md" },
  ])("is left alone if it is $where, and nothing is repeated", async ({ file }, { expect, onTestFinished }) => {
    const p = committed(onTestFinished);
    p.write({ [file]: task("T1") });
    const command = ["backlog", file, "--branch", "work", ...agent(p)];
    const first = await p.json(...command);
    expect(await p.json(...command)).toMatchObject({ id: first.id, status: "succeeded" });
    expect([p.read(file), p.git("diff", "--name-only", "HEAD", "work")]).toEqual([task("T1"), "T1.txt\n"]);

    await p.run(["clear", first.id]);
    p.git("merge", "--quiet", "work");
    p.write({ [file]: task("T1") + task("T2", "needs: T1") });

    expect(statuses(await p.json(...command))).toBe("T1 done, T2 done");
    expect([p.lines("calls"), landed(p, "work")]).toEqual([["T1", "T2"], ["T2"]]);
  });

  test("is read again at a resume, for tasks that were added, edited, ticked or removed", async ({
    expect,
    onTestFinished,
  }) => {
    const waiting = task("T3", "needs: T2") + task("T4", "needs: T2");
    const p = withList(onTestFinished, task("T1") + task("T2") + waiting);
    await night(p, 'T2) grep -q "in blue" "$P" || { touch begun; ask Colour?; };;');
    p.write({ "tasks.md": task("T1") + task("T2", "needs: T9") });
    expect((await p.json("resume", "r")).error).toMatchObject({ code: "unknown-dependency" });

    p.write({ "tasks.md": task("T1") + task("T2", "in blue") + task("T3").replace("[ ]", "[x]") + task("T5") });
    const result = await p.json("resume", "r");

    expect([result.status, statuses(result)]).toEqual(["succeeded", "T1 done, T2 done, T3 skipped, T5 done"]);
    expect(p.lines("calls")).toEqual(["T1", "T2", "T2", "T5"]);
    expect([onBranch(p, "begun"), leftovers(p)]).toEqual(["", []]);
  });

  test("is written by a planner, refused, written again, edited and approved", async ({ expect, onTestFinished }) => {
    const p = committed(onTestFinished);
    const faulty = staged(p, "faulty.md", task("T1", "needs: T7"));
    const good = staged(p, "good.md", `Here it is:\n\n\`\`\`markdown\n${task("T1")}\`\`\`\n`);
    const planner = agent(p, `"") if grep -q "No T7" "$P"; then cat ${good}; else cat ${faulty}; fi; exit;;`);
    const first = await p.json("backlog", "--plan", "Make files", "--id", "r", "--branch", BRANCH, ...planner);
    expect(first.status).toBe("awaiting-approval");
    expect(JSON.stringify(first)).toContain("which is not in the list");

    expect(await steer(p, "reject", "r")).toMatchObject({ status: "failed", reason: "rejected" });
    expect(await p.json("resume", "r")).toMatchObject({ status: "awaiting-approval" });
    expect(await steer(p, "reject", "r", "-m", "No T7")).toMatchObject({ status: "awaiting-approval" });
    const plan = join(p.runDirectory("r"), "artifacts", "plan.md");
    writeFileSync(plan, readFileSync(plan, "utf8") + task("T2", "needs: T1"));
    expect(p.lines("calls")).toEqual([]);

    expect(await steer(p, "approve", "r")).toMatchObject({ status: "succeeded" });
    expect(landed(p)).toEqual(["T1", "T2"]);
  });

  test("comes from a plugin's source, whose ids can be any text", async ({ expect, onTestFinished }) => {
    const p = committed(onTestFinished, {
      ".dogged/config.yaml": "plugins: [./board.mjs]\n",
      ".dogged/board.mjs": `const read = async (id) => ({ tasks: [{ id, title: "Card", checks: ['test -f "$DOGGED_TASK.txt"'] }] });
        export default { name: "board", provides: { taskSources: [{ name: "board", read }] } };`,
    });
    const result = await p.json("backlog", "--source", "board:#1 a@2~é", ...agent(p));
    expect([result.status, landed(p, result.branch)]).toEqual(["succeeded", ["#1 a@2~é"]]);
    expect((await p.json("backlog", "--source", "bored", ...agent(p))).error.hint).toContain("board");
  });

  test("is refused with its line before anything is spent", async ({ expect, onTestFinished }) => {
    const p = committed(onTestFinished);
    const many = Array.from({ length: 10_001 }, (_, at) => `- [ ] T${at} Do\n`).join("");
    for (const [list, code, place] of [
      [task("T1") + task("T2", "needs: T3") + task("T3", "needs: T2"), "dependency-cycle", "3"],
      [task("T1", "needs: T4"), "unknown-dependency", "3"],
      [task("T1") + task("T1"), "repeated-id", "3"],
      ["# Nothing\n", "no-tasks", "1"],
      [many, "list-too-large", "10001"],
    ]) {
      p.write({ "tasks.md": list });
      expect((await night(p)).error).toMatchObject({ code, message: expect.stringContaining(`tasks.md:${place}`) });
    }
    p.write({ "tasks.md": "- [ ] Unchecked\n" });
    expect((await night(p)).error.code).toBe("missing-checks");
    expect([await p.json("list"), p.lines("calls")]).toEqual([[], []]);
  });
});
