export * from "./agent/driver.js";
export * from "./agent/recovery.js";
export * from "./agent/usage.js";
export * from "./executor/executor.js";
export * from "./executor/index.js";
export * from "./text/index.js";
