import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Host, runPaths } from "@dogged/core";
import { DoggedError, hasCode, messageOf, PROGRAM } from "@dogged/errors";
import { makeDirectory, systemDisk, tryParseJson, unlessMissing, writeDurably } from "@dogged/system";
import { z } from "zod";

const recordSchema = z.object({
  requestId: z.string(),
  parent: z.string(),
  /** What the caller called the parent: `last` means another run once the child exists. */
  named: z.string(),
  /** A hash of the rest of the request. */
  request: z.string(),
});
export type RequestRecord = z.infer<typeof recordSchema>;

export function conflictError(requestId: string, why: string, cause?: unknown): DoggedError {
  return new DoggedError("request-id-conflict", `The request id ${JSON.stringify(requestId)} ${why}.`, {
    hint: `See \`${PROGRAM} list\` for what it started, and give a new request an id of its own.`,
    cause,
  });
}

const folderOf = ({ project }: Host): string => join(project.directory, "rerun-requests");

function fileOf(host: Host, requestId: string): string {
  return join(folderOf(host), `${createHash("sha256").update(requestId).digest("hex")}.json`);
}

/** The first request with this id in the project. A record that cannot be read is a conflict, never a free id. */
export async function findRequest(host: Host, requestId: string): Promise<RequestRecord | undefined> {
  try {
    return recordSchema.parse(JSON.parse(await readFile(fileOf(host, requestId), "utf8")));
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) return undefined;
    const why = cause instanceof z.ZodError ? "it is not a request" : messageOf(cause);
    throw conflictError(requestId, `has a record that cannot be read (${why})`, cause);
  }
}

export function assertSameRequest(first: RequestRecord, again: RequestRecord): void {
  if (first.parent === again.parent && first.request === again.request) return;
  throw conflictError(again.requestId, `was already used for another rerun, of ${first.parent}`);
}

/** Takes the id for this request, unless an equal one has it. Throws `request-id-conflict`. */
export async function takeId(host: Host, record: RequestRecord): Promise<void> {
  const file = fileOf(host, record.requestId);
  await makeDirectory(dirname(file));
  try {
    await writeDurably(file, `${JSON.stringify(record)}\n`, { exclusive: true });
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
    const first = await findRequest(host, record.requestId);
    return first ? assertSameRequest(first, record) : takeId(host, record);
  }
}

/** Frees the ids of the requests to rerun a run that has since been removed. */
export async function sweepRerunRequests(host: Host): Promise<void> {
  for (const name of (await unlessMissing(systemDisk.list(folderOf(host)))) ?? []) {
    const file = join(folderOf(host), name);
    const { data } = recordSchema.safeParse(tryParseJson((await unlessMissing(readFile(file, "utf8"))) ?? ""));
    if (data && !existsSync(runPaths(host.project, data.parent).directory)) await systemDisk.remove(file);
  }
}

/** Frees the id of a request that started nothing. */
export function freeId(host: Host, requestId: string): Promise<void> {
  return systemDisk.remove(fileOf(host, requestId));
}
