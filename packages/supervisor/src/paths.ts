import { join } from "node:path";

export interface OutputPaths {
  readonly stdout: string;
  readonly stderr: string;
}

/** The files that a process writes to. They are absent if nothing was started. */
export function outputPaths(directory: string): OutputPaths {
  return { stdout: join(directory, "stdout"), stderr: join(directory, "stderr") };
}

export const ledgerPath = (directory: string): string => join(directory, "process.jsonl");

export const stopPath = (directory: string): string => join(directory, "stop.json");
