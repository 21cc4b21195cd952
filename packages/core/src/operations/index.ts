export * from "./concern-text.js";
export * from "./inputs.js";
export * from "./operation.js";
export * from "./part-text.js";
export type * from "./plugin.js";
export * from "./rendering.js";
export * from "./report.js";
