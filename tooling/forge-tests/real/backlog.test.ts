import { openDogged } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { githubStandIn } from "../src/index.js";
import { cloneOf } from "./project.js";

const TERMS = {
  checks: ['test -f "$DOGGED_TASK.txt"'],
  agentCmd: `echo "$DOGGED_TASK" >> "$STAGE/calls"
    if [ -e "$STAGE/ask-$DOGGED_TASK" ] && ! grep -q "Go on"; then echo "GOAL: blocked Really?"; exit; fi
    touch "$DOGGED_TASK.txt"; echo "GOAL: complete"`,
};

async function projectOnForge({ onTestFinished }, list = "") {
  const forge = await githubStandIn(onTestFinished);
  await forge.push("main", { "tasks.md": list });
  const project = cloneOf(
    onTestFinished,
    forge.remote,
    { forge: forge.settings },
    { GH_TOKEN: forge.connection.token },
  );
  const dogged = await openDogged({ cwd: project.root, env: project.env, onWarning: () => undefined });
  const remote = (...args: string[]) => project.git("-C", forge.remote, ...args);
  return { ...project, forge, dogged, remote, pulls: () => forge.issues.filter(({ pull }) => pull) };
}

test("a backlog's one pull request has what is done, and gains a parked task later", async (t) => {
  const p = await projectOnForge(t, "- [ ] T1 Make one\n- [ ] T2 Make two\n");
  writeFiles(p.stage, { "ask-T1": "" });

  const parked = await p.dogged.backlog({ ...TERMS, file: "tasks.md", id: "r", pr: true });
  expect(parked).toMatchObject({ status: "blocked", delivery: { pullRequest: expect.any(String) } });
  expect(p.pulls()[0].body).toMatch(/not in it.*T1/s);
  expect(p.remote("log", "--format=%s", "main..dogged/tasks")).toBe("Make two");

  await p.dogged.runtime.command("r", { type: "send", text: "Go on" });
  expect(await p.dogged.resume({ id: "r" })).toMatchObject({ status: "succeeded" });
  expect(p.pulls()).toHaveLength(1);
  expect(p.pulls()[0].body).not.toContain("not in it");
  expect(p.remote("log", "--format=%s", "main..dogged/tasks")).toBe("Make one\nMake two");
});

test("each task's pull request is stacked on those that it needs, and has their ticks", async (t) => {
  const list = "- [ ] T1 One\n- [ ] T2 Two\n- [ ] T3 Three\n  - needs: T1\n- [ ] T4 Four\n  - needs: T2, T3\n";
  const p = await projectOnForge(t, list);

  const result = await p.dogged.backlog({ ...TERMS, file: "tasks.md", branch: "n", prPerTask: true });

  expect(result).toMatchObject({ status: "succeeded", concerns: [] });
  expect(p.pulls().map(({ pull }) => `${pull.head} on ${pull.base}`)).toEqual([
    "n-t1 on main",
    "n-t2 on main",
    "n-t3 on n-t1",
    "n-t4 on n-t3",
  ]);
  expect(p.remote("diff", "--name-only", "main", "n-t2")).toBe("T2.txt\ntasks.md");
  expect(p.remote("diff", "--name-only", "main", "n-t4")).toBe("T1.txt\nT2.txt\nT3.txt\nT4.txt\ntasks.md");
  expect(p.remote("show", "n-t4:tasks.md")).toBe(list.replaceAll("[ ]", "[x]").trim());
  expect(p.calls()).toBe(4);
});

test("labelled issues are done oldest first, each closed by its pull request alone, and none twice", async (t) => {
  const p = await projectOnForge(t);
  await p.forge.openIssue({ title: "First", body: "This closes #2.", labels: ["night"] });
  await p.forge.openIssue({ title: "Not for tonight", labels: ["day"] });
  await p.forge.openIssue({ title: "Second", labels: ["night"] });
  const request = { ...TERMS, issues: "night", prPerTask: true };
  const closed = () => p.pulls().map(({ body }) => body.match(/closes #\d+/gi).join());

  expect(await p.dogged.backlog(request)).toMatchObject({ status: "succeeded" });
  expect(closed()).toEqual(["Closes #1", "Closes #3"]);

  const number = await p.forge.openIssue({ title: "Third", labels: ["night"] });
  expect(await p.dogged.backlog(request)).toMatchObject({ status: "succeeded" });
  expect(closed()).toEqual(["Closes #1", "Closes #3", `Closes #${number}`]);
  expect(p.staged("calls")).toBe(`1\n3\n${number}\n`);
});
