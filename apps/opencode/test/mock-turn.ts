import { readRecords, type SessionTicket } from "@dogged/agents";
import type { RunView } from "@dogged/core";
import { currentProcess } from "@dogged/system";
import { fakeClock, scratchDirectory } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { chatId, labelsFor } from "../src/chat/labels.js";
import { Messenger } from "../src/chat/messenger.js";
import { connect } from "../src/host/client.js";
import { sessionEventOf } from "../src/host/events.js";
import { parseOptions } from "../src/options.js";
import { TurnRunner } from "../src/turn/turn-runner.js";
import { assign } from "../src/turn/worker-session.js";
import { MockHost } from "./mock-host.js";

export const SETTLE = 1000;
export const RECONCILE = 30_000;
export const LONG = 6 * 60_000;
export const call = (status: string, error?: string) => ({ type: "tool", tool: "bash", state: { status, error } });
export const UNFINISHED = { time: {} };

/** One ticket at a mock host, in time that moves only when told to. */
export async function turn(
  prepare: (mock: MockHost, directory: string) => Partial<SessionTicket> | undefined = () => ({}),
) {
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

export const answered = (text: string) => ({ how: "answered", text, reason: "stop" });
