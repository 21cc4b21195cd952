export * from "./clock.js";
export type * from "./disk.js";
export * from "./durable.js";
export * from "./failures.js";
export * from "./json.js";
export * from "./process-identity.js";
export * from "./system-disk.js";
