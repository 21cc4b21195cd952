import { type AgentEvent, clip, NO_USAGE, oneLine } from "@dogged/core";
import { z } from "zod";

/** A number of tokens or dollars. What is missing or senseless counts as nothing. */
export const amount = z.number().min(0).max(1e12).catch(0);
/** A field that is not worth losing its event over. */
export const lenient = <Value>(schema: z.ZodType<Value>): z.ZodCatch<z.ZodOptional<z.ZodType<Value>>> =>
  schema.optional().catch(undefined);
export const optionalText = lenient(z.string());

/** The arguments that say most about a call, under the names that the agents give them. */
const TELLING = [
  "command",
  "cmd",
  "pattern",
  "query",
  "path",
  "file_path",
  "filePath",
  "url",
  "description",
  "summary",
];

/** Far more than is shown, so that the host sees a secret whole, and masks it, before it shortens the line. */
const MAX_LINE = 2000;

/** `input` is the tool's arguments, or a description of them. */
export function toolStarted(id: string, name: string, input: unknown): AgentEvent {
  const fields: Record<string, unknown> = typeof input === "object" ? { ...input } : {};
  const detail = [input, ...TELLING.map((key) => fields[key])].find((value) => typeof value === "string");
  return { type: "tool-started", id, name, detail: oneLine(clip(detail ?? "", MAX_LINE)) };
}

export function notice(text: string): AgentEvent {
  return { type: "notice", text: oneLine(clip(text, MAX_LINE)) };
}

/** Something was spent that the program does not report, as by a subagent. A run with a budget warns of it. */
export const UNSEEN_SPENDING: AgentEvent = { type: "usage", usage: { ...NO_USAGE, partial: true } };

/** The notice that a program has compacted its conversation. */
export const COMPACTED = "Compacted the conversation";

/** The text of a message's content blocks. */
export function textOf(blocks: readonly { type: string; text?: string | undefined }[]): string {
  return blocks.flatMap((block) => (block.type === "text" && block.text ? [block.text] : [])).join("\n");
}
