import { join } from "node:path";
import { scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDogged } from "../src/index.js";

async function open(files: Record<string, string>) {
  const base = scratchDirectory(onTestFinished);
  const cwd = join(base, "project");
  writeFiles(cwd, files);
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state") };
  const dogged = await openDogged({ cwd, env });
  const log = async (input: object) => {
    let text = "";
    for await (const entry of dogged.logs({ id: "r", ...input })) text += `${entry.text}\n`;
    return text;
  };
  /** Unlike `send` and `approve`, it starts no runner. */
  const tell = (command) => dogged.runtime.command("r", command);
  return { dogged, cwd, log, tell };
}

test("a goal's question is open until it is answered, and the answer then waits for the next turn", async () => {
  const { dogged, tell } = await open({ "a.txt": "" });
  const agentCmd = 'echo "GOAL: blocked Which port?"';
  const { overview } = await dogged.goal({ id: "r", objective: "Serve", checks: ["false"], agentCmd });
  expect(overview.questions).toEqual([{ body: "Which port?" }]);
  await tell({ type: "send", text: "8080" });
  expect((await dogged.status({ id: "r" })).overview).toMatchObject({ questions: [], alerts: [{ text: "8080" }] });
});

test("a wait for a usage limit gives its reason", async () => {
  const { dogged } = await open({ "a.txt": "" });
  const agentCmd = `echo "You've hit your usage limit. Try again in 3 hours." >&2; exit 1`;
  const done = dogged.goal({ id: "r", objective: "Serve", checks: ["false"], agentCmd });
  const view = await until(async () => (await dogged.list()).find(({ status }) => status === "waiting"));
  await dogged.cancel({ id: "r" });
  await done;
  expect(view.message).toMatch(/^The agent command has reached a usage limit\. It carries on by itself at /);
  expect(view.overview.alerts).toMatchObject([{ text: expect.stringContaining("Try again in 3 hours") }]);
});

test("a script's early message is shown as waiting, each answer is in its log, and a blank one is refused", async () => {
  const { dogged, log, tell } = await open({
    "s.mjs": `export default async (ctx) => {
      await ctx.approval("Begin?");
      return ctx.gatherReplies([ctx.mail("user", "Colour?"), ctx.mail("user", "Size?")]);
    }`,
  });
  await dogged.run({ file: "s.mjs", id: "r" });
  await tell({ type: "send", text: "red" });
  expect(await dogged.status({ id: "r" })).toMatchObject({
    unreadMessages: 1,
    overview: { alerts: [{ title: expect.stringContaining("next question"), text: "red" }] },
  });
  await tell({ type: "approve" });
  expect((await dogged.resume({ id: "r" })).overview).toMatchObject({ alerts: [], questions: [{ body: "Size?" }] });
  for (const text of [" \n", "mail-2:", "mail-2: \t"])
    await expect(tell({ type: "send", text })).rejects.toMatchObject({ code: "invalid-command" });
  await tell({ type: "send", text: "large" });
  expect(await log({})).toMatch(
    /kept for the next question: red\n.*Colour\?\nAnswered by the message that was waiting: red\n.*Answer to mail-2: large/s,
  );
});

test("a script tells of its failed calls and changed files, and a step's log has its error or its goal's words", async () => {
  const { dogged, cwd, log } = await open({
    "s.mjs": `export default async (ctx) => {
      ctx.phase("Build");
      await ctx.run("echo made > made.txt; exit 3", { description: "Make" });
      await ctx.goal({ objective: "Finish", checks: ["test -e done"] });
      await ctx.approval("Go on?");
    }`,
  });
  await dogged.run({ file: "s.mjs", id: "r", agentCmd: 'touch done; echo "My own words"; echo "GOAL: complete"' });
  writeFiles(cwd, { done: "by hand" });
  const { overview } = await dogged.resume({ id: "r" });
  expect(overview.progress).toBe("phase: Build; 1 failed call");
  expect(overview.alerts).toMatchObject([
    { text: "done" },
    { title: "run-1 (Make) failed", text: expect.stringContaining("3"), step: "run-1" },
  ]);
  expect(await log({ step: "run-1" })).toMatch(/^failed: .*3/);
  for (const input of [{ step: "goal-1" }, { children: true }, { children: true, follow: true }])
    expect((await log(input)).match(/^My own words|goal-1: claim accepted/gm)).toHaveLength(2);
  expect(await log({})).not.toMatch(/^My own words/m);
});

test("a workflow names its failed items by their content, also after a resume, but not those that are allowed", async () => {
  const each = ["a.js", { name: "b.js", size: 1 }, "c.js"];
  const nodes = {
    lint: { each, nodes: { check: { run: "test $AT = 0", env: { AT: "{{ index }}" } } } },
    spare: { each: ["d.js"], do: { run: "false" }, allowFailure: true },
  };
  const { dogged } = await open({ "flow.json": JSON.stringify({ nodes }) });
  for (const view of [await dogged.run({ file: "flow.json", id: "r" }), await dogged.resume({ id: "r" })]) {
    expect(view.overview.alerts).toMatchObject([
      { title: "b.js (lint/1/check) failed", node: "lint/1/check" },
      { title: "c.js (lint/2/check) failed" },
    ]);
    expect(view.nodes["lint/0/check"].item).toBe("a.js");
  }
});

test("a goal inside a script is followed while its agent is at work", async () => {
  const { dogged, cwd } = await open({
    "s.mjs": 'export default (ctx) => ctx.goal({ objective: "Finish", checks: ["test -e done"] });',
  });
  const agentCmd = 'echo "So far"; while [ -e s.mjs ] && [ ! -e done ]; do sleep 0.05; done; echo "GOAL: complete"';
  const ended = dogged.run({ file: "s.mjs", id: "r", agentCmd });
  await until(async () => (await dogged.list()).length > 0);
  let text = "";
  for await (const entry of dogged.logs({ id: "r", children: true, follow: true })) {
    text += `${entry.text}\n`;
    if (entry.type === "text") writeFiles(cwd, { done: "" });
  }
  await ended;
  expect(text.match(/^So far|claim accepted|^succeeded/gm)).toEqual(["So far", "claim accepted", "succeeded"]);
});
