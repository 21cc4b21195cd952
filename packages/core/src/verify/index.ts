export * from "./checks.js";
export * from "./take-back.js";
