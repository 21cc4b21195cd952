export { normalizePattern } from "./normalize.js";
export { type PathSet, pathSet } from "./path-set.js";
