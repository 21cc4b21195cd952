import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentRequest } from "@dogged/core";
import { currentProcess } from "@dogged/system";
import { fakeClock, scratchDirectory, until } from "@dogged/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { recordsPath } from "../../src/host-session/records.js";
import { relay } from "../../src/host-session/relay.js";
import {
  appendRecord,
  listTickets,
  opencodeId,
  opencodeSessionDriver,
  readTicket,
  type SessionEnding,
  type SessionRecord,
} from "../../src/index.js";

const request: AgentRequest = {
  agent: { name: "a", driver: "opencode-session" },
  prompt: "Go",
  cwd: "/",
  access: "write",
};
const ATTENDED: SessionRecord = { type: "attended", by: currentProcess() };
const ANSWERED: SessionRecord = { type: "ended", ending: { how: "answered", text: "Done", reason: "stop" } };
const waited = (ms: number): SessionRecord => ({ type: "waited", ms });

async function bridge() {
  const directory = scratchDirectory(onTestFinished);
  const mailbox = join(directory, "mailbox");
  const ticket = {
    format: 1 as const,
    run: "r",
    step: "s",
    messageId: "msg_1",
    partId: "prt_1",
    generation: 1,
    request,
    directory,
  };
  const [clock, stop] = [fakeClock(), new AbortController()];
  const printed: SessionRecord[] = [];
  const options = {
    clock,
    signal: stop.signal,
    print: (record: SessionRecord) => printed.push(record),
  };
  const done = relay({ mailbox, ticket }, options);
  await until(() => clock.wakeTimes().length > 0);
  async function tell(record: SessionRecord) {
    const before = printed.length;
    appendRecord(ticket, record);
    await until(() => printed.length > before);
  }
  return { mailbox, ticket, clock, stop, printed, done, tell };
}

describe("the bridge", () => {
  test("posts its ticket, prints the host's records past a torn one, and takes the ticket back", async () => {
    const { mailbox, ticket, printed, done, tell } = await bridge();
    expect(readTicket(mailbox, "msg_1")).toEqual({ ...ticket, bridge: currentProcess() });
    appendFileSync(recordsPath(ticket), '{"type":"text","te');
    await tell(ANSWERED);
    await done;
    expect([printed, listTickets(mailbox)]).toEqual([[ANSWERED], []]);
  });

  test("when ended, withdraws the ticket and waits for the host to stop the session", async () => {
    const { mailbox, stop, printed, done, tell } = await bridge();
    await tell(ATTENDED);
    stop.abort();
    await until(() => listTickets(mailbox).length === 0);
    await tell({ type: "ended", ending: { how: "released", message: "Stopped" } });
    await done;
    expect(printed.at(-1)?.type).toBe("ended");
  });

  test.each([
    ["never came", []],
    ["left", [ATTENDED, { type: "away" }]],
    ["died", [{ type: "attended", by: { ...currentProcess(), start: "another" } }]],
  ] as [string, SessionRecord[]][])("tells how long it waits, and once why, if the host %s", async (_name, records) => {
    const { mailbox, clock, stop, printed, done, tell } = await bridge();
    for (const record of records) await tell(record);
    await clock.advance(90_000);
    stop.abort();
    await done;
    expect(printed.filter(({ type }) => type === "notice")).toHaveLength(1);
    expect(printed.filter(({ type }) => type === "waited")).toEqual(Array(90).fill(waited(1000)));
    expect(listTickets(mailbox)).toEqual([]);
  });

  test("stops counting when the host comes, and keeps its ticket", async () => {
    const { mailbox, clock, stop, printed, done, tell } = await bridge();
    await clock.advance(2000);
    await tell(ATTENDED);
    await clock.advance(90_000);
    expect([printed, listTickets(mailbox)]).toEqual([[waited(1000), waited(1000), ATTENDED], ["msg_1"]]);
    stop.abort();
    await clock.advance(3000);
    await done;
  });
});

describe("the reader", () => {
  function report(records: SessionRecord[], given: Partial<AgentRequest> = {}) {
    const reader = opencodeSessionDriver.reader({ ...request, ...given }, { conversationId: "c" });
    for (const record of records) reader.read(JSON.stringify(record));
    return reader.finish({ code: null, signal: "SIGTERM", stderr: "", endedAt: 1000 });
  }

  test.each([
    [
      { how: "answered", text: "Done", reason: "stop" },
      { outcome: "ok", text: "Done" },
    ],
    [{ how: "answered", text: "", reason: "stop" }, { outcome: "empty-output" }],
    [{ how: "answered", text: "Do", reason: "length" }, { outcome: "output-limit" }],
    [
      { how: "failed", message: "APIError: retry-after: 60", status: 429 },
      { outcome: "rate-limit", retryAt: 61_000 },
    ],
    [{ how: "failed", message: "UnknownError: Model not found: p/x" }, { permanent: true }],
    [{ how: "refused", message: "No" }, { outcome: "permission-denied" }],
    [{ how: "undelivered", message: "404 not found" }, { outcome: "crashed" }],
    [
      { how: "released", message: "Away" },
      { outcome: "cancelled", endedBy: "abort" },
    ],
  ] as [SessionEnding, object][])("reads %j", (ending, expected) => {
    expect(report([{ type: "ended", ending }])).toMatchObject(expected);
  });

  test.each([
    ["the bridge had not begun", [], true],
    ["the host never came", [waited(1000)], true],
    ["the host has left", [ATTENDED, { type: "away" }], true],
    ["the host has died", [ATTENDED, waited(1000)], true],
    ["the host was away for a tenth of the time", [waited(4000), ATTENDED, waited(6000), ATTENDED], true],
    ["the host was away for less", [waited(9000), ATTENDED], false],
    ["the host was there", [ATTENDED], false],
  ] as [string, SessionRecord[], boolean][])(
    "excuses a timeout only for a host's absence: %s",
    (_name, records, excused) => {
      const reader = opencodeSessionDriver.reader(request, { conversationId: "c" });
      for (const record of records) reader.read(JSON.stringify(record));
      expect(reader.excuseTimeout?.(100_000)).toEqual(excused ? expect.stringContaining("was away") : undefined);
    },
  );

  test("takes no text for an answer without the turn's end", () => {
    expect(report([{ type: "text", id: "1", text: "GOAL: complete" }])).toMatchObject({ outcome: "crashed", text: "" });
  });

  test("counts a conversation's generations, also those that never reached the host", () => {
    const { conversation } = report([{ type: "session", id: "ses_1" }, ANSWERED]);
    expect([conversation, report([], { conversation }).conversation]).toEqual([{ id: "ses_1#1" }, { id: "ses_1#2" }]);
  });
});

test("an id begins as OpenCode's own of that millisecond does", () => {
  expect(opencodeId("msg", 1798177949218, "seed")).toMatch(/^msg_2abc20622000\w{14}$/);
});
