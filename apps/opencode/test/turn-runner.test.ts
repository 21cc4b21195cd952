import { describe, expect, test } from "vitest";
import { promptMark } from "../src/turn/thread.js";
import { answered, call, LONG, RECONCILE, SETTLE, turn, UNFINISHED } from "./mock-turn.js";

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
