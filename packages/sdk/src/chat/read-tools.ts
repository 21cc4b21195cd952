import { clipTail } from "@dogged/core";
import { z } from "zod";
import type { LogEntry } from "../operations/logs.js";
import { chatRuns, chooseRun, ownRunSchema } from "./chat-runs.js";
import { defineChatTool } from "./tool.js";
import { runData, runLine } from "./wording.js";

const MOST_LISTED = 30;
const MOST_CHARS = 40_000;

export const listTool = defineChatTool({
  name: "dogged_list",
  description: "List this chat's runs, newest first.",
  input: z.strictObject({ all: z.boolean().optional().describe("Every run of the project, whoever started it") }),
  readOnly: true,
  async run({ all }, context) {
    const runs = await (all ? context.dogged.list({}) : chatRuns(context));
    const shown = runs.slice(0, MOST_LISTED);
    const rest = runs.length > shown.length ? [`${runs.length - shown.length} older runs are left out.`] : [];
    const text = [...shown.map(runLine), ...rest].join("\n") || `This ${all ? "project" : "chat"} has no runs.`;
    return { text, data: { runs: shown.map(runData), total: runs.length } };
  },
});

function isPieceOf(previous: LogEntry | undefined, entry: LogEntry): boolean {
  const isOpen = previous?.type === "text" && previous.step === entry.step && previous.run === entry.run;
  return isOpen && entry.type === "text";
}

/** The last `count` messages as text, of which the last `room` characters are kept. */
async function lastMessages(entries: AsyncIterable<LogEntry>, count: number, room: number): Promise<string[]> {
  const messages: string[] = [];
  let previous: LogEntry | undefined;
  let length = 0;
  for await (const entry of entries) {
    const source = entry.type === "host" ? "dogged" : `${entry.step} ${entry.type}`;
    const before = isPieceOf(previous, entry) ? messages.pop() : undefined;
    const message = clipTail((before ?? `[${source}] `) + entry.text, room);
    messages.push(message);
    length += message.length - (before?.length ?? 0);
    while (messages.length > count || length - (messages[0]?.length ?? 0) > room)
      length -= messages.shift()?.length ?? 0;
    previous = entry;
  }
  return messages;
}

export const logsTool = defineChatTool({
  name: "dogged_logs",
  description: "The end of a run's transcript: what its agents said and did, and what its commands printed.",
  input: z.strictObject({
    id: ownRunSchema["unfinished-or-newest"],
    step: z.string().min(1).optional().describe("Only this step, such as turn-2"),
    prompts: z.boolean().optional().describe("Include the prompts"),
    last: z
      .number()
      .int()
      .min(1)
      .max(500)
      .optional()
      .describe("Only the last N messages: answers, tool calls, outputs"),
    maxChars: z.number().int().min(100).max(MOST_CHARS).optional().describe("Default: 4000, or 40000 with `last`"),
  }),
  readOnly: true,
  async run({ id: named, step, prompts, last, maxChars = last ? MOST_CHARS : 4000 }, context) {
    const id = await chooseRun(named, context, "unfinished-or-newest");
    // More is kept than is shown, so that a secret that came in pieces is masked before the cut.
    const room = 2 * maxChars + 10_000;
    const messages = await lastMessages(context.dogged.logs({ id, step, prompts }), last ?? Infinity, room);
    const whole = context.dogged.runtime.host.redact(messages.join("\n").trim());
    return { text: clipTail(whole, maxChars) || "Nothing yet.", data: { id, truncated: whole.length > maxChars } };
  },
});
