// A remote call's directory: `dispatch.json` once its job is on the remote, then its output, and last `result.json`.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { makeDirectory, unlessMissing, writeDurably } from "@dogged/system";
import { z } from "zod";
import { type Result, resultSchema, ticketSchema } from "../protocol.js";

const dispatchSchema = z.object({ workflowId: z.string(), taskQueue: z.string(), ticket: ticketSchema });
export type Dispatch = z.infer<typeof dispatchSchema>;

async function read<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const text = await unlessMissing(readFile(path, "utf8"));
  return text === undefined ? undefined : schema.parse(JSON.parse(text));
}

async function write<Value>(directory: string, name: string, value: Value): Promise<Value> {
  await makeDirectory(directory);
  await writeDurably(join(directory, name), JSON.stringify(value));
  return value;
}

export const readDispatch = (call: string): Promise<Dispatch | undefined> =>
  read(join(call, "dispatch.json"), dispatchSchema);
export const recordDispatch = (call: string, dispatch: Dispatch): Promise<Dispatch> =>
  write(call, "dispatch.json", dispatch);
export const readResult = (call: string): Promise<Result | undefined> => read(join(call, "result.json"), resultSchema);
export const recordResult = (call: string, result: Result): Promise<Result> => write(call, "result.json", result);
