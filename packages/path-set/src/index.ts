export { expandPattern, normalizePattern, patternFor } from "./normalize.js";
export { type PathIndex, pathIndex } from "./path-index.js";
export { type PathSet, pathSet } from "./path-set.js";
