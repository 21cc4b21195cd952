import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text as readText } from "node:stream/consumers";
import { type Project, runPaths } from "@dogged/core";
import { unlessMissing } from "@dogged/system";

/** What a background runner had to say, and no terminal to say it in. */
export interface RunWarning {
  /** ISO 8601. */
  readonly at: string;
  readonly text: string;
}

const TAIL_BYTES = 64 * 1024;
const STAMP = /^(\d{4}-\d\d-\d\dT[\d:.]+Z) /m;

/** The latest warnings in a run's `runner.log`, oldest first. */
export async function readWarnings(project: Project, id: string): Promise<RunWarning[]> {
  const file = runPaths(project, id).runnerLog;
  const size = (await unlessMissing(stat(file)))?.size ?? 0;
  if (size === 0) return [];
  const tail = await unlessMissing(readText(createReadStream(file, { start: Math.max(0, size - TAIL_BYTES) })));
  // What stands before the first stamp is the rest of a warning that was cut.
  const [, ...parts] = (tail ?? "").split(STAMP);
  return parts.flatMap((at, index) => (index % 2 === 0 ? [{ at, text: parts[index + 1]?.trimEnd() ?? "" }] : []));
}
