import { describe, expect, test } from "vitest";
import { promptMark } from "../src/turn/thread.js";
import { answered, call, LONG, SETTLE, turn, UNFINISHED } from "./mock-turn.js";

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
