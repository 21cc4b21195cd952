export * from "./agent/driver.js";
export * from "./agent/usage.js";
export * from "./executor/executor.js";
