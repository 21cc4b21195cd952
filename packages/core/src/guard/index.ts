export { type Protection, protectionSchema } from "../contracts/protection.js";
export { FileGuard, type Guarded } from "./file-guard.js";
export { repairManifest } from "./manifests.js";
export type { Policy } from "./policy.js";
export { protectionOf } from "./protection.js";
export { describeFileReport, UNDO_STEP } from "./reports.js";
export { unmatchedProtect, unmatchedWarnings, warnOfUnmatchedProtect } from "./unmatched.js";
