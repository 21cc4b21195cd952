export { type CollectOptions, collectResults } from "./collect.js";
export { parseJUnit } from "./junit.js";
export { type CaptureOptions, prepareCapture } from "./prepare.js";
export { testKey } from "./results.js";
export { type RunOptions, type RunWithResults, runWithResults } from "./run.js";
export * from "./schema.js";
export { parseTap } from "./tap.js";
