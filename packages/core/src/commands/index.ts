export { namedScripts } from "./named-scripts.js";
export { textReader } from "./text-reader.js";
