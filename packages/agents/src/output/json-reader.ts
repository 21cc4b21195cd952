import {
  type AgentEvent,
  type AgentExit,
  type AgentReader,
  type AgentReport,
  type AgentRequest,
  addUsage,
  type Conversation,
  NO_USAGE,
  plainText,
  type Usage,
} from "@dogged/core";
import { tryParseJson } from "@dogged/system";
import type { z } from "zod";
import { died, type Ending, exitedByItself } from "./ending.js";
import { COMPACTED } from "./events.js";

/** What one program's events mean. */
export interface Dialect<Event> {
  /** The events that matter. Any other line is passed over. */
  readonly events: z.ZodType<Event>;
  read(event: Event): readonly AgentEvent[];
  /** `undefined` if the stream stopped short of its end. */
  ending(exit: AgentExit): Ending | undefined;
  /** For a program that has a closing event: whether that has come, and no more work has begun. */
  isClosed?(): boolean;
  /** What was spent, where that is not just the sum of the `usage` events. */
  spent?(counted: Usage): Usage;
  /** It has no `id` until the program has named it. `undefined` if it must not be continued. */
  conversation(): Partial<Conversation> | undefined;
  /** The program's error for a conversation that it does not have. */
  readonly lost: RegExp;
}

/** `undefined` for a line that is no JSON object: a kill cut it short, or something else printed it. */
export function parseObject(line: string): unknown {
  return /^\s*\{/.test(line) ? tryParseJson(line.trimStart()) : undefined;
}

/** Of a request to compact. A program that takes it for a prompt answers too, so only its notice counts. */
function compactionEnding(ending: Ending, compacted: boolean): Ending {
  if (ending.outcome !== "ok" && ending.outcome !== "empty-output") return ending;
  if (compacted) return { outcome: "ok", text: COMPACTED };
  return { outcome: "empty-output", text: "", error: ending.text.slice(0, 300) || "It reported no compaction." };
}

/** Reads a program that prints one JSON event a line. */
export function jsonReader<Event>(request: AgentRequest, dialect: Dialect<Event>): AgentReader {
  let counted = NO_USAGE;
  let spoke = false;
  let atWork = false;
  let compacted = false;
  return {
    read(line: string): readonly AgentEvent[] {
      const parsed = dialect.events.safeParse(parseObject(line));
      if (!parsed.success) return [];
      spoke = true;
      const events = dialect.read(parsed.data);
      for (const event of events) if (event.type === "usage") counted = addUsage(counted, event.usage);
      atWork ||= events.some(({ type }) => type !== "notice");
      compacted ||= events.some((event) => event.type === "notice" && event.text === COMPACTED);
      return events;
    },
    isClosed: () => dialect.isClosed?.() ?? false,
    finish(exit: AgentExit): AgentReport {
      const usage = dialect.spent?.(counted) ?? counted;
      // Once a program is at work, its stderr may hold anything that its tools and servers print.
      const ending = dialect.ending(exit) ?? died(exit, atWork ? "" : plainText(exit.stderr));
      const wouldNotOpen = !spoke && exitedByItself(exit) && ending.outcome === "crashed" && !ending.permanent;
      if (request.conversation && ending.outcome !== "ok" && (wouldNotOpen || dialect.lost.test(ending.error ?? ""))) {
        const error = `The conversation ${request.conversation.id} cannot be continued. ${ending.error}`;
        return { outcome: "crashed", text: "", usage, error };
      }
      const told = dialect.conversation();
      const conversation = told && (told.id === undefined ? request.conversation : { ...told, id: told.id });
      return { ...(request.compact ? compactionEnding(ending, compacted) : ending), usage, conversation };
    },
  };
}
