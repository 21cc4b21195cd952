import { listTickets, mailboxOf, readTicket } from "@dogged/agents";
import { openDogged } from "@dogged/sdk";
import { until } from "@dogged/testkit";
import { test } from "vitest";
import { CHECK, pathWithGitOnly, project, textOf } from "./harness.js";

const GOAL = { objective: "Write done.txt" };
const CLAIM = { summary: "Wrote it", evidence: "It is there" };
const last = { id: "last" };

test.concurrent("every prompt carries its session's agent and model, and a worker has its own tools only", async ({
  expect,
  onTestFinished,
}) => {
  const { mock, dogged, load, chat, turn, work, notice, finishWork } = await project(onTestFinished);
  // Two OpenCodes on one project.
  const [{ use, hooks }] = [load(), load()];
  const [main, bystander] = [chat("plan", "m2"), chat()];
  await use(main, "dogged_goal", GOAL);

  const { session: worker } = await turn(1);
  const helper = mock.open({ directory: "/", parentID: worker });
  for (const session of [worker, helper])
    await expect(use(session, "dogged_cancel", last)).rejects.toThrow("not-for-workers");
  for (const session of [main, helper, undefined])
    await expect(use(session, "dogged_complete_goal", CLAIM)).rejects.toThrow("only for a goal's worker");
  for (const session of [bystander, undefined]) await expect(use(session, "dogged_pause")).rejects.toThrow("no-run");
  await expect(use(worker, "dogged_complete_goal", { summary: 5 })).rejects.toThrow("expected string");
  const shell = { env: {} };
  await hooks["shell.env"]({ sessionID: helper }, shell);
  expect(shell.env).toEqual({ DOGGED_RUN_ID: (await dogged.status(last)).id });

  await use(worker, "dogged_complete_goal", CLAIM);
  mock.finish(worker, "Done, I think");
  expect(textOf(await turn(2))).toContain("<stdout>\ndone.txt is missing");
  finishWork();
  await use(worker, "dogged_complete_goal", CLAIM);
  // The user has moved on to another model, and is in the middle of a turn.
  Object.assign(mock.sessions.get(main) ?? {}, { model: { providerID: "p", id: "m3" } });
  mock.busy(main);
  mock.finish(worker, "Done");
  expect(await dogged.wait(last)).toMatchObject({ status: "succeeded", turns: 2, tokens: 220, usage: { cost: 1 } });
  expect(mock.sent(main)).toEqual([]);
  mock.idle(main);

  expect(await notice(main)).toMatchObject({ agent: "plan", model: { providerID: "p", modelID: "m3" } });
  await until(() => mock.toasts.length > 0);
  expect(work()).toMatchObject(
    [1, 2].map((generation) => ({
      session: worker,
      agent: "plan",
      model: { modelID: "m2" },
      parts: [{ metadata: { dogged: { generation } } }],
    })),
  );
  expect([mock.sent(main).length, mock.sent(bystander), mock.toasts.length]).toEqual([1, [], 1]);
});

test.concurrent("goals of two chats keep to their own workers and notices", async ({ expect, onTestFinished }) => {
  const { mock, load, chat, turn, notice, finishWork } = await project(onTestFinished, {
    ".dogged/config.yaml": "nesting: { enabled: true }",
  });
  const { use } = load({ defaultAgent: "build" });
  const [writer, reader] = [chat("plan"), chat("plan")];
  await use(writer, "dogged_goal", GOAL);
  const writing = await turn(1);
  await use(reader, "dogged_goal", { objective: "Describe the project", readOnly: true });
  const reading = await turn(2);
  expect([writing, reading].map(({ session, agent }) => [mock.sessions.get(session)?.parentID, agent])).toEqual([
    [writer, "build"],
    [reader, "build"],
  ]);
  expect(mock.sessions.get(reading.session)?.permission).toContainEqual({
    permission: "edit",
    pattern: "*",
    action: "deny",
  });

  await expect(use(writing.session, "dogged_save_artifact", { name: "a.md", content: "A" })).rejects.toThrow();
  expect(await use(reading.session, "dogged_save_artifact", { name: "a.md", content: "A" })).toContain("Saved");
  await use(reading.session, "dogged_block_goal", { reason: "Which part?" });
  mock.finish(reading.session, "I need you");
  expect(textOf(await notice(reader))).toContain("Which part?");
  expect(mock.sent(writer)).toEqual([]);

  const delegated = use(writing.session, "dogged_delegate", { task: "Write the file" });
  const { session: delegate } = await turn(3);
  await expect(use(delegate, "dogged_complete_goal", CLAIM)).rejects.toThrow("only for a goal's worker");
  finishWork();
  mock.finish(delegate, "Written");
  expect(await delegated).toBe("Written");
  mock.finish(writing.session, "GOAL: complete");
  expect(textOf(await notice(writer))).toContain("succeeded");
  expect(mock.sent(reader)).toHaveLength(1);
});

test.concurrent("a paused goal outlives its chat and its worker's session, and is resumed by id", async ({
  expect,
  onTestFinished,
}) => {
  const { mock, dogged, load, chat, turn, finishWork } = await project(onTestFinished);
  const { use } = load();
  const main = chat();
  await use(main, "dogged_goal", GOAL);
  const { session: worker } = await turn(1);
  await use(worker, "dogged_report_goal_progress", { summary: "Half is done" });
  mock.finish(worker, "So far so good");
  await turn(2);

  expect(await dogged.pause(last)).toMatchObject({ status: "paused" });
  await until(() => mock.aborts.includes(worker));
  await expect(use(worker, "dogged_complete_goal", CLAIM)).rejects.toThrow("during its turn");
  mock.sessions.clear();
  const resumed = dogged.resume(last);
  const again = await turn(3);
  expect(textOf(again)).toContain("Half is done");
  expect(mock.sessions.get(again.session)).not.toHaveProperty("parentID");

  mock.abort(again.session);
  expect(await resumed).toMatchObject({ status: "paused", failures: 0 });
  const finished = dogged.resume(last);
  await turn(4);
  finishWork();
  mock.finish(again.session, "GOAL: complete");
  expect(await finished).toMatchObject({ status: "succeeded", turns: 2 });
});

test.concurrent("after a compaction, a retry and the loss of every process, one prompt restates the goal", async ({
  expect,
  onTestFinished,
}) => {
  const { mock, dogged, load, chat, turn, work, notice, finishWork } = await project(onTestFinished);
  const first = load();
  const main = chat();
  await first.use(main, "dogged_goal", GOAL);
  const { session: worker } = await turn(1);
  const compacting = { context: [] };
  await first.hooks["experimental.session.compacting"]({ sessionID: worker }, compacting);
  expect(compacting.context).toEqual([expect.stringContaining("the objective, the checks")]);
  mock.user(worker, { type: "compaction" });
  mock.reply(worker, [{ text: "A summary" }], { finish: "stop", summary: true });
  mock.user(worker, { text: "Continue", synthetic: true });
  mock.busy(worker, { type: "retry", message: "Overloaded" });
  await first.unload();
  mock.crash();
  const { pid } = await dogged.status(last);
  process.kill(Number(pid), "SIGKILL");
  await until(async () => (await dogged.status(last)).status === "interrupted");

  load();
  const text = textOf(await turn(2));
  expect([text.includes("Write done.txt"), text.includes(CHECK)]).toEqual([true, true]);
  finishWork();
  mock.finish(worker, "GOAL: complete");
  expect(textOf(await notice(main))).toContain("succeeded");
  expect(await dogged.status(last)).toMatchObject({ turns: 1, failures: 0 });
  expect(work()).toHaveLength(2);
});

test.concurrent("an undelivered prompt and a killed bridge each cost a failure, and the session is stopped", async ({
  expect,
  onTestFinished,
}) => {
  const { mock, dogged, load, chat, turn, notice } = await project(onTestFinished);
  const main = chat();
  mock.failing = /prompt_async/;
  await load().use(main, "dogged_goal", { ...GOAL, limits: { maxFailures: 2 } });
  await until(async () => (await dogged.status(last)).failures === 1);
  mock.failing = undefined;
  const prompt = await turn(1);
  expect(textOf(prompt)).toContain("could not be delivered");
  const waits = [];
  for await (const event of dogged.events(last)) if (event.type === "step.waiting") waits.push(event);
  expect(waits.length).toBeGreaterThan(0);

  const mailbox = mailboxOf(dogged.runtime.host.project);
  process.kill(readTicket(mailbox, prompt.messageID)?.bridge.pid ?? Number.NaN, "SIGKILL");
  expect(textOf(await notice(main))).toContain("max-failures");
  await until(() => mock.aborts.includes(prompt.session) && listTickets(mailbox).length === 0);
});

test.concurrent("a goal uses no turn and no failure while OpenCode is away for longer than a turn may take", async ({
  expect,
  onTestFinished,
}) => {
  const { mock, dogged, directory, env, load, turn, finishWork } = await project(onTestFinished);
  await expect(dogged.goal({ ...GOAL, checks: [CHECK], agent: "opencode-session", model: "m1" })).rejects.toThrow(
    "no model",
  );
  const nothingInstalled = await openDogged({ cwd: directory, env: { ...env, PATH: pathWithGitOnly(onTestFinished) } });
  await expect(nothingInstalled.goal({ ...GOAL, checks: [CHECK] })).rejects.toThrow("No coding agent is installed");

  // So short that the timeout may come before the bridge has started, or after.
  const away = dogged.goal({ ...GOAL, checks: [CHECK], agent: "opencode-session", limits: { turnTimeout: "200ms" } });
  await until(async () => ((await dogged.list({}))[0]?.calls ?? 0) >= 3);
  expect(await dogged.status(last)).toMatchObject({ status: "running", turns: 1, failures: 0 });
  await dogged.pause(last);
  await away;
  const resumed = dogged.resume({ ...last, limits: { turnTimeout: "10m" } });
  load();
  const { session } = await turn(1);
  finishWork();
  mock.finish(session, "GOAL: complete");
  expect(await resumed).toMatchObject({ status: "succeeded", turns: 1 });
});
