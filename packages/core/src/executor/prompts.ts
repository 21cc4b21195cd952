import { clip } from "@dogged/text";
import type { JsonSchema } from "./structured.js";

export function withSchema(prompt: string, schema: JsonSchema | undefined): string {
  if (!schema) return prompt;
  return `${prompt}\n\nYour final message must be one JSON value that matches this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;
}

export function wrapUpPrompt(graceTurns: number): string {
  const turns = graceTurns === 1 ? "one more turn" : `${graceTurns} more turns`;
  return `You have reached the turn limit, and have ${turns}. Start nothing new. Give your final answer now, and say what is unfinished.`;
}

const REPAIR = "Do not do the work again, and change no files. Give the answer again, corrected.";

export function repairPrompt(problem: string): string {
  return `Your final message could not be used. ${problem}\n\n${REPAIR}`;
}

/** For an agent that remembers nothing of its first answer. */
export function restatedRepairPrompt(task: string, answer: string, problem: string): string {
  return `You were given this task:\n<task>\n${task}\n</task>\n\nYou answered:\n<answer>\n${clip(answer, 100_000)}\n</answer>\n\n${repairPrompt(problem)}`;
}
