export { namedScripts } from "./named-scripts.js";
export { readShell, type ShellOperator, type SimpleCommand, shellWord } from "./read-shell.js";
export { textReader } from "./text-reader.js";
