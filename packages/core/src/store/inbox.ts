import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasCode, messageOf } from "@dogged/errors";
import { ifPresent, systemDisk, unlessMissing, writeDurably } from "@dogged/system";
import { z } from "zod";
import { type Command, commandSchema, errorDataSchema } from "../contracts/events.js";
import { replaceFile } from "./json-files.js";
import { fileNameFor } from "./paths.js";

const requestSchema = z.object({ requestId: z.string(), command: commandSchema });
export type InboxRequest = z.infer<typeof requestSchema>;

const answerSchema = z.object({ error: errorDataSchema.optional(), wake: z.boolean().optional() });
export type Answer = z.infer<typeof answerSchema>;

const REQUEST = ".request";

/** Puts a command in the inbox for good, and returns the name under which it will be answered. */
export async function post(inbox: string, requestId: string, command: Command, now: number): Promise<string> {
  const name = `${String(now).padStart(15, "0")}-${fileNameFor(requestId)}-${randomUUID().slice(0, 8)}`;
  await writeDurably(join(inbox, name + REQUEST), JSON.stringify({ requestId, command }));
  return name;
}

export async function takeAnswer(inbox: string, name: string): Promise<Answer | undefined> {
  const path = join(inbox, `${name}.answer`);
  const content = await unlessMissing(systemDisk.readFile(path));
  if (!content) return undefined;
  rmSync(path, { force: true });
  return answerSchema.parse(JSON.parse(content.toString()));
}

/** The names of waiting requests, oldest first. Synchronous, so that a dispatch can follow with nothing in between. */
export function waitingRequests(inbox: string): string[] {
  const names = ifPresent(() => readdirSync(inbox));
  if (!names) mkdirSync(inbox, { mode: 0o700 });
  return (names ?? []).sort().flatMap((name) => (name.endsWith(REQUEST) ? name.slice(0, -REQUEST.length) : []));
}

/** `undefined` if it has gone. What is not a request is set aside, with a warning. */
export function readRequest(inbox: string, name: string, warn: (message: string) => void): InboxRequest | undefined {
  try {
    return requestSchema.parse(JSON.parse(readFileSync(join(inbox, name + REQUEST), "utf8")));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    const aside = join(inbox, `${name}.unreadable`);
    renameSync(join(inbox, name + REQUEST), aside);
    warn(`An unreadable request was set aside as ${aside}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Not synced: the journal holds the answer, and a request that comes back after a power cut gets it again. */
export function answerRequest(inbox: string, name: string, answer: Answer): void {
  replaceFile(join(inbox, `${name}.answer`), JSON.stringify(answer));
  rmSync(join(inbox, name + REQUEST), { force: true });
}
