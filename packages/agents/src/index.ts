export { builtInDrivers } from "./drivers/built-in.js";
export { commandDriver } from "./drivers/command.js";
export { piDriver } from "./drivers/pi.js";
export * from "./roles/index.js";
export * from "./skills/index.js";
