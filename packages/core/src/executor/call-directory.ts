// A command runs in its call's directory. An agent call has a numbered directory for each start of its program, and
// `result.json` once it is over. Our own files are not synced: the result can be worked out again from the supervisor's.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSupervisor, inspectProcess, outputPaths, type ProcessState } from "@dogged/supervisor";
import { currentProcess, tryParseJson, writeDurably } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";
import { z } from "zod";
import { agentRequestSchema } from "../contracts/driver.js";
import { type AgentResult, agentResultSchema } from "../contracts/executor.js";
import { readRecord } from "../store/json-files.js";
import { processDirectories, START_NUMBERS, startDirectory } from "../store/paths.js";
import { readPacked } from "./packed-calls.js";

export { START_NUMBERS, startDirectory };

const startRecordSchema = z.object({
  request: agentRequestSchema,
  conversationId: z.string(),
  /** The process that will decide what follows this start. */
  watcher: processIdentitySchema,
});
export type StartRecord = z.infer<typeof startRecordSchema>;
export type Start = Omit<StartRecord, "watcher">;

export const driverDirectory = (start: string): string => join(start, "driver");
const startPath = (directory: string): string => join(directory, "start.json");
const resultPath = (call: string): string => join(call, "result.json");
const recordOf = (start: Start): string => JSON.stringify({ ...start, watcher: currentProcess() });

export function readStart(directory: string): StartRecord | undefined {
  return readRecord(startPath(directory), startRecordSchema);
}

/** Like `readStart`, also for a call that has been packed. */
export function findStart(directory: string): StartRecord | undefined {
  const path = startPath(directory);
  return readStart(directory) ?? startRecordSchema.safeParse(tryParseJson(String(readPacked(path) ?? ""))).data;
}

/** Also makes the directory for the driver's own files. */
export function recordStart(directory: string, start: Start): void {
  mkdirSync(driverDirectory(directory), { recursive: true, mode: 0o700 });
  writeFileSync(startPath(directory), recordOf(start), { mode: 0o600 });
}

export function recordAdoption(directory: string, start: Start): Promise<void> {
  return writeDurably(startPath(directory), recordOf(start));
}

export function readResult(call: string): AgentResult | undefined {
  return readRecord(resultPath(call), agentResultSchema);
}

export function recordResult(call: string, result: AgentResult): void {
  writeFileSync(resultPath(call), JSON.stringify(result), { mode: 0o600 });
}

export function isCallFinished(call: string): boolean {
  return existsSync(resultPath(call));
}

/** The files, by relative path, from which a call's transcript or output is read. Some may not exist. */
export function transcriptFiles(): string[] {
  return processDirectories("").flatMap((path) => [...Object.values(outputPaths(path)), startPath(path)]);
}

/** Ends what still runs of a call that nobody will collect. */
export async function endCall(directory: string): Promise<void> {
  const supervisor = createSupervisor();
  const never = (): Promise<never> => Promise.reject(new Error("An aborted run starts nothing."));
  try {
    for (const path of processDirectories(directory)) {
      const { state } = await inspectProcess(path);
      if (state === "running") await supervisor.run(path, never, { signal: AbortSignal.abort() });
    }
  } finally {
    await supervisor.close();
  }
}

async function hasProcess(directory: string, matches: (found: ProcessState) => boolean): Promise<boolean> {
  for (const path of processDirectories(directory)) if (matches(await inspectProcess(path))) return true;
  return false;
}

/** Whether any process of an agent or command call may still run. */
export const isCallRunning = (directory: string): Promise<boolean> =>
  hasProcess(directory, ({ state }) => state === "running");

/** Also true until the closing snapshot has been taken: a change to the files until then is the call's. */
export const isCallAlive = (directory: string): Promise<boolean> =>
  hasProcess(directory, (found) => found.state === "running" || "followingUp" in found);
