export { looksLikeCheck } from "./looks-like-check.js";
export { type NamedScripts, namedScripts } from "./named-scripts.js";
export { manifestIn } from "./package-scripts.js";
export { readShell, type ShellOperator, type SimpleCommand, shellWord } from "./read-shell.js";
export { type HiddenFailure, hiddenFailures, strictCommand } from "./strict-command.js";
export { type ReadText, textReader } from "./text-reader.js";
