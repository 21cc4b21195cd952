export { type Clock, type SleepOptions, systemClock } from "./clock.js";
export type { Disk, DiskEntry, DiskFile, OpenMode } from "./disk.js";
export {
  type DurableOptions,
  makeDirectory,
  renamePatiently,
  unlessMissing,
  type WriteOptions,
  writeDurably,
} from "./durable.js";
export {
  currentProcess,
  identifyProcess,
  type Liveness,
  livenessOf,
  type ProcessIdentity,
} from "./process-identity.js";
export { systemDisk } from "./system-disk.js";
