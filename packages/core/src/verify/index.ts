export * from "./checks.js";
export * from "./take-back.js";
export { verifiedBy } from "./verified.js";
