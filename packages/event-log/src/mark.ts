import { existsSync, readdirSync, statSync } from "node:fs";
import { highestSegment, segmentName } from "./segment-name.js";

/** How a log's files stood at one moment. Store it as JSON beside whatever was derived from the log. */
export interface LogMark {
  readonly segment: number;
  readonly size: number;
  readonly modified: number;
}

/** Take it before reading the log: what was read is then up to date for as long as `isAtMark` holds. */
export function markLog(directory: string): LogMark {
  const segment = highestSegment(readdirSync(directory));
  const { size, mtimeMs: modified } = statSync(`${directory}/${segmentName(segment)}`);
  return { segment, size, modified };
}

/** Whether nobody has appended to the log or opened it since the mark. It reads no file. */
export function isAtMark(directory: string, { segment, size, modified }: LogMark): boolean {
  const last = statSync(`${directory}/${segmentName(segment)}`, { throwIfNoEntry: false });
  if (last?.size !== size || last.mtimeMs !== modified) return false;
  return !existsSync(`${directory}/${segmentName(segment + 1)}`);
}
