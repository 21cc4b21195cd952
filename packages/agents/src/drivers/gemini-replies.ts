// Gemini CLI's output does not say why a reply ended. Its recording of the model's replies does.
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { DriverContext } from "@dogged/core";
import { unlessMissing } from "@dogged/system";
import { z } from "zod";
import { parseObject } from "../output/json-reader.js";

/** The line that tells the reader of a cut answer. */
export const CUT_SHORT: string = JSON.stringify({ finishReason: "MAX_TOKENS" });

// Only the conversation is streamed. Its side questions to the model are not.
const replySchema = z.object({
  method: z.literal("generateContentStream"),
  response: z.array(z.object({ candidates: z.array(z.object({ finishReason: z.string().optional() })).optional() })),
});

export const repliesPath = ({ directory }: Pick<DriverContext, "directory">): string =>
  join(directory, "replies.jsonl");

export async function geminiEpilogue(context: Pick<DriverContext, "directory">): Promise<string[]> {
  const file = await unlessMissing(open(repliesPath(context)));
  if (!file) return [];
  let last: z.infer<typeof replySchema> | undefined;
  try {
    for await (const line of file.readLines()) last = replySchema.safeParse(parseObject(line)).data ?? last;
  } finally {
    await file.close();
  }
  const candidates = last?.response.flatMap((chunk) => chunk.candidates ?? []);
  return candidates?.some(({ finishReason }) => finishReason === "MAX_TOKENS") ? [CUT_SHORT] : [];
}
