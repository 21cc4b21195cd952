// A remote call's directory: `dispatch.json` once its job is on the remote, then its output, and last `result.json`.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { makeDirectory, unlessMissing, writeDurably } from "@dogged/system";
import { z } from "zod";
import { ticketSchema } from "../protocol.js";

export const dispatchSchema = z.object({ workflowId: z.string(), taskQueue: z.string(), ticket: ticketSchema });
export type Dispatch = z.infer<typeof dispatchSchema>;

/** What the file holds, or else what `work` gives, which is first put there unless it is `undefined`. */
export async function recorded<Value, Made extends Value | undefined>(
  path: string,
  schema: z.ZodType<Value>,
  work: () => Promise<Made>,
): Promise<Value | Made> {
  const text = await unlessMissing(readFile(path, "utf8"));
  if (text !== undefined) return schema.parse(JSON.parse(text));
  const value = await work();
  if (value === undefined) return value;
  await makeDirectory(dirname(path));
  await writeDurably(path, JSON.stringify(value));
  return value;
}
