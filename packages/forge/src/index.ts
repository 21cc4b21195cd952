export { ForgeError, type ForgeErrorCode, type ForgeErrorOptions } from "./errors.js";
export { gitea } from "./gitea/index.js";
export { github } from "./github/index.js";
export { inertMarkdown, inertText } from "./inert.js";
export { type ForgeLocation, type ForgeSettings, forgeSettingsSchema, locateForge } from "./locate.js";
export type * from "./types.js";
