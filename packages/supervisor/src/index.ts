export { inspectProcess, keeperOutOfSight, keeperWithoutResult } from "./inspect.js";
export type { ProcessSpec } from "./launch.js";
export type { ProcessOutcome, ProcessResult } from "./ledger.js";
export { type FollowOptions, followLines, MAX_LINE_BYTES } from "./lines.js";
export { type OutputPaths, outputPaths } from "./paths.js";
export { createSupervisor, type SupervisorOptions } from "./supervisor.js";
export { timeWorked } from "./time-worked.js";
export type * from "./types.js";
