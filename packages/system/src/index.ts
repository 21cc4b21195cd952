export * from "./clock.js";
export type * from "./disk.js";
export * from "./durable.js";
export * from "./failures.js";
export * from "./json.js";
export * from "./keep-awake.js";
export * from "./presence.js";
export * from "./presence-sweep.js";
export {
  currentProcess,
  hostNameOf,
  identifyProcess,
  isVisible,
  type Liveness,
  type ProcessIdentity,
} from "./process-identity.js";
export * from "./suspensions.js";
export * from "./system-disk.js";
