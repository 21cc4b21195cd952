export { makeAssertionsWrong } from "./assertions/make-wrong.js";
export { declaredTests } from "./assertions/read.js";
export type { FailingTest } from "./assertions/tests.js";
export type { FileChange, TextFile } from "./change.js";
export { type Scan, type ScanOptions, scanChanges } from "./concerns/scan.js";
export * from "./protection/index.js";
export * from "./schema.js";
export { languageOf } from "./syntax.js";
