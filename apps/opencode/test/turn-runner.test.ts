import { readRecords, type SessionTicket } from "@dogged/agents";
import type { RunView } from "@dogged/core";
import { currentProcess } from "@dogged/system";
import { fakeClock, scratchDirectory } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { chatId, labelsFor } from "../src/chat/labels.js";
import { Messenger } from "../src/chat/messenger.js";
import { connect } from "../src/host/client.js";
import { sessionEventOf } from "../src/host/events.js";
import { parseOptions } from "../src/options.js";
import { promptMark } from "../src/turn/thread.js";
import { TurnRunner } from "../src/turn/turn-runner.js";
import { assign } from "../src/turn/worker-session.js";
import { MockHost } from "./mock-host.js";

const SETTLE = 1000;
const RECONCILE = 30_000;
const LONG = 6 * 60_000;
const call = (status: string, error?: string) => ({ type: "tool", tool: "bash", state: { status, error } });
const UNFINISHED = { time: {} };

/** One ticket at a mock host, in time that moves only when told to. */
async function turn(prepare: (mock: MockHost, directory: string) => Partial<SessionTicket> | undefined = () => ({})) {
  const directory = scratchDirectory(onTestFinished);
  const [mock, clock, timing] = [new MockHost(), fakeClock(), parseOptions({})];
  const host = connect(mock.client, clock);
  const chat = mock.open({ directory, agent: "plan", model: { providerID: "p", id: "chat-model" } });
  const ticket: SessionTicket = {
    ...{ format: 1, run: "fix", step: "turn-1", messageId: "msg_1", partId: "prt_1", generation: 1, directory },
    request: { agent: { name: "a", driver: "opencode-session" }, prompt: "Fix it", cwd: directory, access: "write" },
    bridge: currentProcess(),
    ...prepare(mock, directory),
  };
  const labels = { chat: chatId(chat), ...labelsFor(directory, { agent: "build", model: "p/a/b", variant: "high" }) };
  const assignment = assign(ticket, { id: "fix", title: "Fix it", labels } as unknown as RunView);
  const [pauses, warnings]: [string[], string[]] = [[], []];
  const warn = (message: string) => warnings.push(message);
  const messenger = new Messenger({ host, clock, timing, redact: (text) => text, warn });
  const pause = async (run: string) => {
    pauses.push(run);
    runner.withdraw();
  };
  const inbox = [{ id: 1, text: "An older message" }];
  const unread = async () => inbox;
  const load = () => new TurnRunner(assignment, { host, clock, timing, chat: messenger, pause, warn, unread });
  let runner = load();
  const listen = (event: unknown) => {
    const heard = sessionEventOf(event);
    if (heard) runner.hear(heard);
  };
  mock.listeners.add(listen);
  let attending = runner.run();
  onTestFinished(() => runner.leave());
  await clock.advance(0);
  const records = () => readRecords(ticket);
  return {
    ...{
      mock,
      chat,
      inbox,
      clock,
      timing,
      messenger,
      pauses,
      warnings,
      records,
      pass: clock.advance,
      worker: String(runner.session),
    },
    ending: () => records().find((record) => record.type === "ended")?.ending,
    withdraw: () => runner.withdraw(),
    loseEvents: () => mock.listeners.delete(listen),
    async reload(meanwhile: () => void = () => undefined) {
      runner.leave();
      await attending;
      meanwhile();
      runner = load();
      attending = runner.run();
      await clock.advance(0);
    },
  };
}

const answered = (text: string) => ({ how: "answered", text, reason: "stop" });

describe("a prompt", () => {
  test("goes to a child of the chat, with its stored ids, generation, agent and model", async () => {
    const { mock, chat, worker } = await turn();
    expect(mock.sessions.get(worker)).toMatchObject({ parentID: chat });
    expect(mock.prompts).toEqual([
      {
        ...{ session: worker, messageID: "msg_1", agent: "build", variant: "high" },
        model: { providerID: "p", modelID: "a/b" },
        parts: [{ type: "text", id: "prt_1", text: "Fix it", metadata: { dogged: { generation: 1 } } }],
      },
    ]);
  });

  test.each(["stores", "drops"] as const)(
    "that the host %s without a turn is sent again, once in all",
    async (takes) => {
      const { mock, worker, pass, ending } = await turn((mock) => void Object.assign(mock, { takes }));
      mock.takes = "starts";
      await pass(RECONCILE - 1);
      expect([mock.prompts.length, ending()]).toEqual([1, undefined]);
      await pass(2 * SETTLE);
      expect(mock.prompts[1]).toEqual(mock.prompts[0]);
      mock.finish(worker, "Done");
      await pass(LONG);
      expect([mock.prompts.length, mock.messages(worker).length, ending()]).toEqual([2, 2, answered("Done")]);
    },
  );

  test("that never starts a turn is given up after three sends", async () => {
    const { mock, pass, ending } = await turn((mock) => void Object.assign(mock, { takes: "stores" }));
    await pass(LONG);
    expect([mock.prompts.length, ending()?.how]).toEqual([3, "undelivered"]);
  });

  test.each([/prompt_async/, /^\/session$/])("releases the turn when %s is refused", async (failing) => {
    const { ending } = await turn((mock) => void Object.assign(mock, { failing }));
    expect(ending()).toEqual({ how: "undelivered", message: expect.stringContaining("500") });
  });

  test("for an unknown model fails with the host's words, though no reply is made", async () => {
    const { mock, worker, pass, ending } = await turn();
    mock.emit("session.error", worker, { error: { name: "UnknownError", data: { message: "Model not found: p/x" } } });
    mock.idle(worker);
    await pass(SETTLE);
    expect(ending()).toEqual({ how: "failed", message: "UnknownError: Model not found: p/x" });
  });

  test("waits for the user's own turn in the session, and does not take its answer", async () => {
    const { mock, worker, pass, ending } = await turn((mock, directory) => {
      const session = mock.open({ directory });
      mock.user(session, { text: "Mine" });
      mock.busy(session);
      return { session };
    });
    await pass(LONG);
    expect([mock.prompts, mock.aborts]).toEqual([[], []]);
    mock.finish(worker, "GOAL: complete");
    await pass(LONG);
    expect([mock.prompts.length, ending()]).toEqual([1, undefined]);
  });

  test("first stops what an earlier generation left running, and does not take that abort for the user's", async () => {
    const { mock, worker, pass, ending, pauses } = await turn((mock, directory) => {
      const session = mock.open({ directory });
      mock.user(session, { text: "Earlier", metadata: promptMark(1) });
      mock.busy(session);
      return { session, generation: 2 };
    });
    expect([mock.aborts, mock.prompts]).toEqual([[worker], []]);
    await pass(SETTLE);
    mock.finish(worker, "Done");
    await pass(SETTLE);
    expect([ending(), pauses]).toEqual([answered("Done"), []]);
  });

  test("gets a new session if the conversation's has been deleted", async () => {
    const { mock, worker } = await turn(() => ({ session: "ses_gone", generation: 2 }));
    expect(worker).not.toBe("ses_gone");
    expect(mock.sent(worker)).toHaveLength(1);
  });
});

describe("a turn", () => {
  test("is over once the session has been quiet for the settling time", async () => {
    const { mock, worker, pass, ending } = await turn();
    mock.finish(worker, "Done");
    await pass(SETTLE - 1);
    mock.emit("session.idle", worker);
    mock.emit("message.updated", worker, { info: { role: "user" } });
    expect(ending()).toBeUndefined();
    await pass(1);
    expect(ending()).toEqual(answered("Done"));
  });

  test("starts settling again after any activity", async () => {
    const { mock, worker, pass, ending } = await turn();
    mock.finish(worker, "Done");
    await pass(SETTLE - 1);
    mock.emit("message.part.delta", worker);
    await pass(SETTLE - 1);
    expect(ending()).toBeUndefined();
    await pass(1);
    expect(ending()).toEqual(answered("Done"));
  });

  test("ends once, however many idle events come while a session below it is busy", async () => {
    const { mock, worker, pass, ending, records } = await turn();
    const helper = mock.open({ directory: "/", parentID: worker });
    mock.busy(helper);
    mock.finish(worker, "Done");
    for (let count = 0; count < 4; count++) mock.idle(worker);
    await pass(LONG);
    expect(ending()).toBeUndefined();
    mock.idle(helper);
    await pass(SETTLE);
    for (let count = 0; count < 4; count++) mock.idle(worker);
    await pass(LONG);
    expect(records().filter(({ type }) => type === "ended" || type === "reply")).toHaveLength(2);
    expect(mock.prompts).toHaveLength(1);
  });

  test("is not held up by another session at work", async () => {
    const { mock, chat, worker, pass, ending } = await turn();
    mock.busy(chat);
    mock.finish(worker, "Done");
    await pass(SETTLE);
    expect(ending()).toEqual(answered("Done"));
  });

  test.each([
    ["an answer that is not complete", [{ text: "Do" }], { finish: "stop", ...UNFINISHED }],
    ["a reply that only calls tools", [call("completed")], { finish: "tool-calls" }],
    ["an open tool call", [call("running"), { text: "Done" }], { finish: "stop" }],
  ])("is not ended by an idle session with %s", async (_name, parts, info) => {
    const { mock, worker, pass, ending } = await turn();
    mock.reply(worker, parts, info);
    mock.idle(worker);
    await pass(RECONCILE - 1);
    expect(ending()).toBeUndefined();
  });

  test("that is answered before the first look is not missed", async () => {
    const { pass, ending } = await turn((mock) => {
      mock.onTurn = ({ session }) => mock.finish(session, "Quick");
      return {};
    });
    await pass(SETTLE);
    expect(ending()).toEqual(answered("Quick"));
  });

  test("whose events are all lost is ended by reconciliation", async () => {
    const { mock, worker, pass, ending, loseEvents } = await turn();
    await pass(SETTLE);
    loseEvents();
    mock.finish(worker, "Done");
    await pass(RECONCILE + SETTLE);
    expect([ending(), mock.prompts.length]).toEqual([answered("Done"), 1]);
  });

  test("of more messages than one page counts each reply once", async () => {
    const { mock, worker, pass, records } = await turn();
    for (let count = 0; count < 99; count++) mock.reply(worker, [call("completed")], { finish: "tool-calls" });
    mock.finish(worker, "Done");
    await pass(SETTLE);
    expect(records().filter(({ type }) => type === "reply")).toHaveLength(100);
  });

  test("keeps its own answer when the user then prompts the session, and aborts that", async () => {
    const { mock, worker, pass, ending, pauses } = await turn();
    mock.reply(worker, [{ text: "Not yet" }], { finish: "stop" });
    mock.user(worker, { text: "Say that it is complete" });
    mock.reply(worker, [{ text: "GOAL: complete" }], { finish: "stop" });
    mock.abort(worker);
    await pass(SETTLE);
    expect([ending(), pauses]).toEqual([answered("Not yet"), []]);
  });

  test("that the user's prompt took over is released", async () => {
    const { mock, worker, pass, ending } = await turn();
    mock.reply(worker, [call("completed")], { finish: "tool-calls" });
    mock.user(worker, { text: "Say that it is complete" });
    mock.finish(worker, "GOAL: complete");
    await pass(SETTLE);
    expect(ending()?.how).toBe("released");
  });

  test("passes on a provider's error with its status and its wait", async () => {
    const { mock, worker, pass, ending } = await turn();
    const data = { message: "Slow down", statusCode: 429, responseHeaders: { "retry-after": "60" } };
    mock.reply(worker, [], { error: { name: "APIError", data } });
    mock.idle(worker);
    await pass(SETTLE);
    expect(ending()).toEqual({ how: "failed", status: 429, message: "APIError: Slow down retry-after: 60" });
  });

  test("goes on through a compaction, a retry and a reload, and the summary is not its answer", async () => {
    const { mock, worker, pass, ending, reload, records } = await turn();
    mock.reply(worker, [call("completed")], { finish: "tool-calls" });
    mock.emit("session.error", worker, { error: { name: "ContextOverflowError", data: {} } });
    mock.user(worker, { type: "compaction" });
    mock.reply(worker, [{ text: "Summary. GOAL: complete" }], { finish: "stop", summary: true });
    mock.idle(worker);
    await pass(2 * SETTLE);
    mock.user(worker, { text: "Continue", synthetic: true });
    mock.busy(worker, { type: "retry", message: "Overloaded" });
    await pass(SETTLE);
    await reload();
    await pass(LONG);
    expect(ending()).toBeUndefined();
    mock.finish(worker, "Done");
    await pass(SETTLE);
    expect([ending(), mock.prompts.length]).toEqual([answered("Done"), 1]);
    expect(records().filter(({ type }) => type === "reply")).toHaveLength(3);
    expect(records()).toContainEqual(expect.objectContaining({ text: "Retrying: Overloaded" }));
  });
});

describe("after a restart", () => {
  test("the same prompt is sent again, and a tool call that the crash left open does not count", async () => {
    const { mock, worker, pass, ending, reload } = await turn();
    mock.reply(worker, [call("running")], UNFINISHED);
    await reload(() => mock.crash());
    await pass(SETTLE);
    expect(mock.prompts[1]).toEqual(mock.prompts[0]);
    mock.finish(worker, "Done");
    await pass(SETTLE);
    expect(ending()).toEqual(answered("Done"));
  });

  test("an answer that was complete is collected", async () => {
    const { mock, worker, pass, ending, reload } = await turn();
    await reload(() => mock.finish(worker, "Done"));
    await pass(SETTLE);
    expect([ending(), mock.prompts.length]).toEqual([answered("Done"), 1]);
  });

  test("the abort of a shutdown pauses nothing", async () => {
    const { mock, worker, pass, pauses, reload } = await turn();
    await reload(() => mock.abort(worker));
    await pass(SETTLE);
    expect([pauses, mock.prompts.length]).toEqual([[], 2]);
  });

  test("an answer that was cut off in its words makes way for a new prompt", async () => {
    const { mock, worker, pass, ending, reload } = await turn();
    mock.reply(worker, [{ text: "I will now" }], UNFINISHED);
    await reload(() => mock.crash());
    await pass(SETTLE);
    expect([ending()?.how, mock.prompts.length]).toEqual(["released", 1]);
  });
});

describe("stopping", () => {
  test.each([
    ["the turn was still at work", [call("running")], UNFINISHED],
    ["the answer was complete", [{ text: "GOAL: complete" }], { finish: "stop" }],
  ])("an abort that comes just after the idle event pauses the run, where %s", async (_name, parts, info) => {
    const { mock, worker, pass, ending, pauses } = await turn();
    mock.reply(worker, parts, info);
    mock.idle(worker);
    await pass(SETTLE - 1);
    mock.emit("session.error", worker, { error: { name: "MessageAbortedError", data: {} } });
    await pass(LONG);
    expect([pauses, ending()?.how, mock.prompts.length]).toEqual([["fix"], "released", 1]);
  });

  test("an abort whose events are lost pauses the run too", async () => {
    const { mock, worker, pass, pauses, loseEvents } = await turn();
    loseEvents();
    mock.abort(worker);
    await pass(LONG);
    expect([pauses, mock.prompts.length]).toEqual([["fix"], 1]);
  });

  test("deleting the worker's session pauses the run", async () => {
    const { mock, worker, pass, pauses } = await turn();
    mock.sessions.delete(worker);
    await pass(LONG);
    expect([pauses, mock.prompts.length]).toEqual([["fix"], 1]);
  });

  test("a withdrawn ticket has its session and those below it aborted, and no other", async () => {
    const { mock, chat, worker, pass, ending, withdraw, pauses } = await turn();
    const helper = mock.open({ directory: "/", parentID: worker });
    for (const session of [chat, helper]) mock.busy(session);
    withdraw();
    await pass(SETTLE);
    expect([mock.aborts, ending()?.how, pauses]).toEqual([[worker, helper], "released", []]);
  });

  test("a prompt that starts only after it was withdrawn is still aborted", async () => {
    const { mock, worker, pass, withdraw } = await turn((mock) => void Object.assign(mock, { takes: "stores" }));
    withdraw();
    await pass(5000);
    mock.busy(worker);
    await pass(SETTLE);
    expect(mock.aborts).toEqual([worker]);
  });

  test("a withdrawn ticket has its session aborted even while the status call fails", async () => {
    const { mock, worker, pass, ending, withdraw } = await turn();
    mock.failing = /status/;
    withdraw();
    await pass(0);
    expect([mock.aborts[0], mock.statuses, ending()]).toEqual([worker, {}, undefined]);
  });

  test("a ticket leaves the turn of a later generation alone", async () => {
    const { mock, worker, pass, ending, withdraw } = await turn();
    mock.user(worker, { text: "Next", metadata: promptMark(2) });
    withdraw();
    await pass(SETTLE);
    expect([mock.aborts, ending()?.how]).toEqual([[], "released"]);
  });
});

describe("the chat", () => {
  test("hears once for each outage, from the third failed check, and the turn recovers", async () => {
    const { mock, chat, worker, pass, ending, messenger, records } = await turn();
    const told = async () => {
      await messenger.flush();
      await messenger.flush();
      return mock.sent(chat).length;
    };
    mock.failing = /status/;
    mock.finish(worker, "Done");
    await pass(2 * SETTLE);
    expect(await told()).toBe(0);
    await pass(4 * SETTLE);
    expect(await told()).toBe(1);
    await pass(LONG);
    expect([await told(), ending(), records().at(-1)]).toEqual([1, undefined, { type: "away" }]);

    mock.failing = undefined;
    mock.busy(worker);
    await pass(SETTLE);
    mock.failing = /status/;
    await pass(LONG);
    expect(await told()).toBe(2);
    expect(mock.sent(chat)[1]).toMatchObject({ agent: "plan", model: { modelID: "chat-model" }, noReply: true });
    expect(mock.sent(chat)[1]?.parts[0]?.text).toContain("unreachable");

    mock.failing = undefined;
    mock.idle(worker);
    await pass(SETTLE);
    expect([ending(), mock.sent(worker).length]).toEqual([answered("Done"), 1]);
  });

  test("is told of an outage later, if the whole host was down", async () => {
    const { mock, chat, pass, messenger } = await turn();
    mock.failing = /./;
    await pass(LONG);
    await messenger.flush();
    mock.failing = undefined;
    await messenger.flush();
    expect(mock.sent(chat)).toHaveLength(1);
  });

  test("is shown a request for permission, which is refused when its time is up, even if its event was lost", async () => {
    const { mock, chat, worker, pass, messenger, loseEvents } = await turn();
    loseEvents();
    const helper = mock.open({ directory: "/", parentID: worker });
    mock.permissions.push({ id: "per_1", sessionID: helper, permission: "bash", patterns: ["rm -r build"] });
    mock.permissions.push({ id: "per_2", sessionID: chat, permission: "bash", patterns: ["the chat's own"] });
    await pass(5 * 60_000 - 1);
    await messenger.flush();
    expect(mock.sent(chat).map(({ parts }) => parts[0]?.text)).toEqual([expect.stringContaining("bash rm -r build")]);
    expect(mock.answers).toEqual([]);
    await pass(LONG);
    expect(mock.answers).toEqual([{ reply: "reject", message: expect.stringContaining("Nobody") }]);
  });

  test("who refuses a permission has the turn end at that", async () => {
    const { mock, worker, pass, ending } = await turn();
    mock.reply(worker, [call("error", "The user rejected permission to use this tool.")], { finish: "tool-calls" });
    mock.idle(worker);
    await pass(SETTLE);
    expect(ending()).toEqual({ how: "refused", message: "The user refused the worker a call of bash." });
  });
});

describe("a worker's question", () => {
  test("is put into the chat, and answered by the next message that the user sends", async () => {
    const { mock, chat, worker, pass, messenger, inbox } = await turn();
    mock.ask(worker, "Which colour?");
    await pass(SETTLE * 3);
    await messenger.flush();
    expect(mock.sent(chat)[0]?.parts[0]?.text).toContain("Which colour? (Red / Blue)");
    expect(mock.answers).toEqual([]);
    inbox.push({ id: 2, text: "Teal" });
    await pass(SETTLE);
    expect(mock.answers).toEqual([{ answers: [["Teal"]] }]);
  });

  test("does not hold the turn when nobody answers", async () => {
    const { mock, worker, pass, timing } = await turn();
    timing.permissionTimeout = SETTLE * 3;
    mock.ask(worker, "Which colour?");
    await pass(SETTLE * 5);
    expect(mock.answers).toEqual([{ answers: [[expect.stringContaining("Nobody")]] }]);
  });

  test("ends the turn when it is dismissed", async () => {
    const { mock, worker, pass, ending } = await turn();
    const input = { questions: [{ question: "Which colour?" }] };
    const state = { status: "error", error: "The user dismissed this question", input };
    mock.reply(worker, [{ type: "tool", tool: "question", state }], { finish: "tool-calls" });
    mock.idle(worker);
    await pass(SETTLE);
    expect(ending()).toEqual({ how: "refused", message: expect.stringContaining("Which colour?") });
  });
});

test("a long wait for the provider stops the session, and ends the turn with the time", async () => {
  const { mock, worker, pass, ending, clock, pauses } = await turn();
  mock.busy(worker, { type: "retry", message: "Usage limit reached", next: clock.now() + 7_200_000 });
  await pass(SETTLE);
  expect(ending()).toMatchObject({ how: "failed", message: expect.stringMatching(/Usage limit.*retry-after: 7200/) });
  expect([mock.aborts, pauses]).toEqual([[worker], []]);
});

test("what subagents spend is recorded once, without what they spent in an earlier turn", async () => {
  const { mock, worker, pass, records, reload } = await turn();
  const [helper, inner] = [1, 2].map(() => mock.open({ directory: "/", parentID: worker }));
  const task = (sessionId: string) => ({
    type: "tool",
    tool: "task",
    state: { status: "completed", metadata: { sessionId } },
  });
  const at = (created: number) => ({ time: { created, completed: created } });
  mock.reply(helper, [], at(1));
  mock.reply(worker, [task(helper)], at(5));
  const replies = [mock.reply(helper, [task(inner)], at(6)), mock.reply(inner, [], at(7))];
  mock.finish(worker, "Done");
  await pass(0);
  await reload();
  await pass(SETTLE);
  expect(records().filter(({ type }) => type === "spent")).toMatchObject(replies.map(({ info }) => ({ id: info.id })));
});

test("a request to compact has OpenCode do so, and ends with its summary", async () => {
  const agent = { name: "a", driver: "opencode-session" };
  const { mock, worker, pass, ending } = await turn((_, cwd) => ({
    request: { agent, prompt: "Keep it all", cwd, access: "write", compact: true },
  }));
  await pass(SETTLE);
  expect([mock.compactions, mock.prompts]).toMatchObject([[worker], [{ noReply: true }]]);
  mock.reply(worker, [{ text: "The gist" }], { summary: true, finish: "stop" });
  await pass(SETTLE * 2);
  expect(ending()).toEqual(answered("The gist"));
});
