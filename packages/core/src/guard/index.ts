export { FileGuard, type Guarded } from "./file-guard.js";
export { repairManifest } from "./manifests.js";
export type { Policy } from "./policy.js";
export { type Protection, protectionOf, protectionSchema } from "./protection.js";
export { describeFileReport, UNDO_STEP } from "./reports.js";
