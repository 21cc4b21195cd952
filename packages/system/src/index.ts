export { type Clock, type SleepOptions, sleepUnlessAborted, systemClock } from "./clock.js";
export type { Disk, DiskEntry, DiskFile, OpenMode } from "./disk.js";
export {
  type DurableOptions,
  ifPresent,
  makeDirectory,
  renamePatiently,
  syncName,
  unlessMissing,
  type WriteOptions,
  writeAndClose,
  writeDurably,
} from "./durable.js";
export { appendJsonLine, readJsonLines, stringifyOr, tryParseJson } from "./json.js";
export {
  currentProcess,
  identifyProcess,
  type Liveness,
  livenessOf,
  type ProcessIdentity,
} from "./process-identity.js";
export { systemDisk } from "./system-disk.js";
