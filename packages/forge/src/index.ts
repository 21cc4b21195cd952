export { ForgeError, type ForgeErrorCode, type ForgeErrorOptions } from "./errors.js";
export { type ForgeLocation, type ForgeSettings, forgeSettingsSchema, locateForge } from "./locate.js";
export type * from "./types.js";
