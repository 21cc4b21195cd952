export { protectionOf, repairManifest } from "@dogged/verifier";
export { type Protection, protectionSchema } from "../contracts/protection.js";
export { FileGuard, type Guarded } from "./file-guard.js";
export type { Policy } from "./policy.js";
export { describeFileReport, UNDO_STEP } from "./reports.js";
export { unmatchedProtect, unmatchedWarnings, warnOfUnmatchedProtect } from "./unmatched.js";
