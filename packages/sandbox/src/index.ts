export type { SandboxSettings } from "./settings.js";
export { secretVariables } from "./variables.js";
export { checkAgent, checkMachine, clearUp, confine } from "./wrapper.js";
