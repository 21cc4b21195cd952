import type { AgentEvent, AgentReader, AgentRequest, AgentResult } from "@dogged/core";
import { recordSchema, type SessionEnding, type SessionRecord } from "../host-session/records.js";
import { placeOf } from "../host-session/ticket.js";
import { answered, cutShort, type Ending, failed } from "../output/ending.js";
import { notice, toolStarted } from "../output/events.js";
import { jsonReader } from "../output/json-reader.js";

const AWAY = "OpenCode was away for part of this attempt's time";

function endingOf(ending: SessionEnding, now: number): Ending & Pick<AgentResult, "endedBy"> {
  switch (ending.how) {
    case "answered":
      return (ending.reason === "length" ? cutShort : answered)(ending.text, ending.reason);
    case "failed":
      return failed(ending.message, now, ending.status);
    case "refused":
      return { outcome: "permission-denied", text: "", error: ending.message };
    case "undelivered":
      return { outcome: "crashed", text: "", error: `The prompt could not be delivered: ${ending.message}` };
    case "released":
      // Like a pause, it counts as no failure, and the turn is tried again.
      return { outcome: "cancelled", text: "", error: ending.message, endedBy: "abort" };
  }
}

export function opencodeSessionReader(request: AgentRequest): AgentReader {
  const place = placeOf(request);
  let { session } = place;
  let ending: SessionEnding | undefined;
  let isAway = true;
  let awayMs = 0;

  function read(record: SessionRecord): AgentEvent[] {
    switch (record.type) {
      case "attended":
      case "away":
        isAway = record.type === "away";
        return [];
      case "waited":
        isAway = true;
        awayMs += record.ms;
        return [];
      case "session":
        session = record.id;
        return record.id === place.session ? [] : [notice(`The worker is OpenCode session ${record.id}`)];
      case "notice":
        return [notice(record.text)];
      case "text":
        return [{ type: "text", text: `${record.text}\n` }];
      case "tool-started":
        return [toolStarted(record.id, record.name, record.input)];
      case "tool-finished":
        return [record];
      case "reply":
        return [{ type: "usage", usage: record.usage }, { type: "model-turn" }];
      case "spent":
        return [{ type: "usage", usage: record.usage }];
      case "ended":
        ending ??= record.ending;
        return ending === record.ending && ending.how === "released" ? [notice(ending.message)] : [];
      default:
        return [];
    }
  }

  const reader = jsonReader(request, {
    events: recordSchema,
    read,
    ending: (exit) => ending && endingOf(ending, exit.endedAt),
    conversation: () => ({ id: session === undefined ? undefined : `${session}#${place.generation}` }),
    lost: /Session not found/i,
  });
  return { ...reader, excuseTimeout: (timeoutMs) => (isAway || awayMs >= timeoutMs / 10 ? AWAY : undefined) };
}
