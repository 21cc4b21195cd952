export type { Outcome } from "./baselines.js";
export { CORPUS } from "./corpus/cases.js";
export { installRunners, type Runners } from "./install.js";
export { type CaseResult, describeResult, isMiss, runCase } from "./run-case.js";
