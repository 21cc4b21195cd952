export type { Plugin } from "./contracts/plugin.js";
export * from "./operations/index.js";
