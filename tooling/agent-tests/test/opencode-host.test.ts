import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelReply, type ModelRequest, type ModelScript, scratchDirectory, until } from "@dogged/testkit";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { agentSandbox, PROGRAMS, type Sandbox, startDogged, steps } from "../src/index.js";
import { configure, type Server, serve, unpackPlugin } from "./opencode-host.js";

const { opencode } = PROGRAMS;
const CHECK = "test -f done.txt || { echo done.txt is missing; exit 1; }";
const CLAIM = { tool: { name: "dogged_complete_goal", args: { summary: "Wrote it.", evidence: "It is there." } } };
const WRITE = { tool: opencode.write("done.txt", "done\n") };

const packed = scratchDirectory(afterAll);
let plugin: string;
beforeAll(() => {
  plugin = unpackPlugin(packed);
});

const isWorker = ({ messages }: ModelRequest) => messages.some(({ text }) => text.startsWith("# Goal, turn"));
const says = ({ messages }: ModelRequest, words: string) => messages.some(({ text }) => text.includes(words));

/** The chat's model starts one goal, and acknowledges whatever it is told. */
async function open(goal: object, worker: ModelScript, options: object = {}, config: object = {}) {
  const owner = steps(
    { tool: { name: "dogged_goal", args: { objective: "Write done.txt", ...goal } } },
    { text: "Noted." },
  );
  const judge: ModelReply = { text: "It is there.\nVERDICT: approve" };
  const script: ModelScript = (request) =>
    isWorker(request) ? worker(request) : request.tools.includes("dogged_goal") ? owner(request) : judge;
  const sandbox = await agentSandbox("opencode", { script, files: { "README.md": "A project\n" } }, onTestFinished);
  configure(sandbox, plugin, { defaultChecks: [CHECK], settleTime: "300ms", ...options }, config);
  onTestFinished(async () => {
    await startDogged(sandbox, "cancel", "last").finished;
  });
  const server = await serve(sandbox);
  const { id: chat } = await server.call("/session", { title: "Chat" });
  let started = false;
  const command = { command: "goal", arguments: "Write done.txt", model: "scripted/m2" };
  const starting = server.call(`/session/${chat}/command`, command).finally(() => {
    started = true;
  });
  // The user grants what their own chat asks for.
  const granted: string[] = [];
  await until(async () => {
    for (const { id, sessionID, patterns } of await server.call("/permission")) {
      if (sessionID === chat)
        await server.call(`/permission/${id}/reply`, { reply: "once" }).then(() => granted.push(...patterns));
    }
    return started;
  });
  await starting;
  return { sandbox, server, chat, granted };
}

async function dogged(sandbox: Sandbox, ...args: string[]) {
  const { stdout, stderr } = await startDogged(sandbox, ...args, "--json").finished;
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

/** What Dogged has put into a chat. */
async function notices({ call }: Server, chat: string) {
  const messages: { info: { role: string }; parts: { text?: string }[] }[] = await call(`/session/${chat}/message`);
  return messages.flatMap(({ info, parts }) =>
    parts.flatMap(({ text }) => (info.role === "user" && text?.startsWith("Dogged: ") ? { ...info, text } : [])),
  );
}

const toldOfSuccess = ({ model }: Sandbox) =>
  until(() => model.requests.some((request) => says(request, " succeeded: ")));

test("a goal from /goal has a false claim rejected, is completed, and its owner is told once", async () => {
  const firstTurn = steps(CLAIM, { text: "It is done, I think." });
  const secondTurn = steps({}, WRITE, CLAIM, { text: "Now it is." });
  const { sandbox, server, chat } = await open({}, (request) =>
    (says(request, "# Goal, turn 2") ? secondTurn : firstTurn)(request),
  );
  await toldOfSuccess(sandbox);

  const run = await dogged(sandbox, "status", "last");
  expect(run).toMatchObject({ status: "succeeded", turns: 2, rejections: 1, agent: "opencode-session", tokens: 550 });
  expect(readFileSync(join(sandbox.project, "done.txt"), "utf8")).toBe("done\n");
  expect((await startDogged(sandbox, "logs", "last").finished).stdout).toContain("Now it is.");
  expect(await server.call(`/session/${chat}/children`)).toMatchObject([{ metadata: { dogged: { run: run.id } } }]);

  const { requests } = sandbox.model;
  const ours = (request?: ModelRequest) => request?.tools.filter((name) => name.startsWith("dogged_")).sort();
  expect(ours(requests.find(isWorker))).toEqual([
    "dogged_block_goal",
    "dogged_complete_goal",
    "dogged_get_goal",
    "dogged_report_goal_progress",
  ]);
  expect(ours(requests[0])).toContain("dogged_wait");
  expect(ours(requests[0])).not.toContain("dogged_complete_goal");
  expect(JSON.stringify(requests[0]?.body)).toContain("What is to be done, in words");
  expect(requests.filter(isWorker)).toHaveLength(5);
  const rejection = requests.findLast(isWorker)?.messages.findLast(({ role }) => role === "user");
  expect(rejection?.text).toContain("<stdout>\ndone.txt is missing");
  expect(new Set(requests.map(({ model }) => model))).toEqual(new Set(["m2"]));

  await server.call(`/session/${chat}/command`, { command: "goal", arguments: "status" });
  expect(requests.at(-1)?.messages.at(-1)?.text).toContain(`/goal status\n\n${run.id} succeeded`);
  expect(await notices(server, chat)).toMatchObject([{ agent: "build", text: expect.stringContaining("Now it is.") }]);
});

test("the CLI and Esc pause the worker, and the goal finishes after OpenCode is killed mid-turn", async () => {
  let stalls = true;
  const work = steps(WRITE, CLAIM, { text: "Done." });
  const { sandbox, server, chat } = await open({}, (request) => (stalls ? { hold: true } : work(request)));
  const { model } = sandbox;
  const held = (count: number) => until(() => model.held === count);
  const stopped = () => dogged(sandbox, "wait", "last");

  await held(1);
  expect(await dogged(sandbox, "pause", "last")).toMatchObject({ status: "paused" });
  await held(0);
  await dogged(sandbox, "resume", "last", "--detach");
  await held(1);

  const [worker] = await server.call(`/session/${chat}/children`);
  await server.call(`/session/${worker.id}/abort`, {});
  expect(await stopped()).toMatchObject({ status: "paused" });
  await dogged(sandbox, "resume", "last", "--detach");
  await held(1);

  // A reload aborts the session too, and must not be taken for Esc.
  const before = model.requests.length;
  await server.call("/instance/dispose", {});
  await held(0);
  await until(async () => (await server.call("/session")) && model.requests.length > before && model.held === 1);

  await server.kill();
  await held(0);
  expect(await dogged(sandbox, "status", "last")).toMatchObject({ status: "running", calls: 3 });
  stalls = false;
  const restarted = await serve(sandbox);

  expect(await stopped()).toMatchObject({ status: "succeeded", turns: 1, calls: 3, failures: 0 });
  await toldOfSuccess(sandbox);
  expect(await notices(restarted, chat)).toHaveLength(1);
  const history: { info: { role: string } }[] = await restarted.call(`/session/${worker.id}/message`);
  expect(history.filter(({ info }) => info.role === "user")).toHaveLength(3);
});

test("a judged goal in a worktree has its request for permission surfaced, and refused when nobody answers", async () => {
  const { sandbox, server, chat, granted } = await open(
    { worktree: true, judge: true, checks: ["test -f done.txt"] },
    steps({ tool: opencode.shell("touch forbidden") }, WRITE, CLAIM, { text: "Done without the shell." }),
    { permissionTimeout: "1s" },
    { permission: { bash: "ask" } },
  );
  await toldOfSuccess(sandbox);

  const run = await dogged(sandbox, "status", "last");
  expect(run).toMatchObject({
    status: "succeeded",
    turns: 1,
    lastClaim: { summary: "Wrote it.", reason: "It is there." },
  });
  expect(["done.txt", "forbidden"].filter((name) => existsSync(join(run.worktree, name)))).toEqual(["done.txt"]);
  expect(granted).toEqual(["test -f done.txt"]);
  expect(existsSync(join(sandbox.project, "done.txt"))).toBe(false);
  expect(sandbox.model.requests.some((request) => says(request, "Nobody was there to grant this"))).toBe(true);
  expect((await notices(server, chat)).map(({ text }) => text)).toEqual([
    expect.stringContaining("asks for permission: bash touch forbidden"),
    expect.stringContaining("succeeded"),
  ]);
});

test("a worker's questions are answered in the dialog and by a message, and its subagent is counted", async () => {
  const ask = (question: string) => ({
    tool: { name: "question", args: { questions: [{ question, header: "Choice", options: [] }] } },
  });
  const task = { name: "task", args: { description: "Help", prompt: "Look around", subagent_type: "general" } };
  const work = steps(ask("Which colour?"), ask("Which size?"), { tool: task }, WRITE, CLAIM, { text: "Done." });
  const script: ModelScript = (request) =>
    says(request, "# Goal, turn 2") ? { text: "GOAL: complete" } : work(request);
  const { sandbox, server, chat } = await open({}, script, {}, { subagent_depth: 2 });
  const told = (words: string) => until(async () => (await notices(server, chat)).some((n) => n.text.includes(words)));

  await told("asks for an answer: Which colour?");
  const [{ id }] = await server.call("/question");
  await server.call(`/question/${id}/reply`, { answers: [["Teal"]] });
  await told("Which size?");
  await dogged(sandbox, "send", "last", "Huge");
  await toldOfSuccess(sandbox);

  const { requests } = sandbox.model;
  const results = requests.findLast(isWorker)?.messages.filter(({ role }) => role === "tool") ?? [];
  expect(results.slice(0, 2)).toMatchObject(["Teal", "Huge"].map((word) => ({ text: expect.stringContaining(word) })));
  expect(await dogged(sandbox, "status", "last")).toMatchObject({
    tokens: 110 * (requests.filter(isWorker).length + 1),
  });
});

test("a worker's session is compacted by OpenCode, and a long usage limit is the run's to wait for", async () => {
  const limit = { status: 429, message: "The usage limit has been reached", headers: { "retry-after": "7200" } };
  const { sandbox, server, chat } = await open({ compactEvery: 1 }, (request) =>
    says(request, "# Goal, turn 2") ? limit : { text: "Working." },
  );
  await until(async () => (await dogged(sandbox, "status", "last")).status === "waiting");

  expect((await startDogged(sandbox, "logs", "last").finished).stdout).toContain("compacted by the agent");
  expect(await dogged(sandbox, "status", "last")).toMatchObject({ turns: 2, calls: 3, failures: 0 });
  expect(await server.call(`/session/${chat}/children`)).toHaveLength(1);
  expect(await server.call("/session/status")).toEqual({});
});
