export { scriptPlugin } from "./plugin.js";
export type { ScriptRequest } from "./run/events.js";
export type { ScriptView } from "./run/view.js";
export type * from "./types.js";
