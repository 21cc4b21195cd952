export { type Cursor, cursorSchema, type Entry } from "./cursor.js";
export type { Fence } from "./fence.js";
export { type FollowOptions, followLog } from "./follow.js";
export { isAtMark, type LogMark, markLog } from "./mark.js";
export { type OpenOptions, openLog } from "./open.js";
export { type ReadOptions, readLog, readLogBatches } from "./read.js";
export { type TailOptions, tailLog } from "./tail.js";
export type { Repair } from "./take-over.js";
export type { Log } from "./writer.js";
