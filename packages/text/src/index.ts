export { clip, clipTail } from "./clip.js";
export { formatDuration, parseDuration } from "./duration.js";
export { listed } from "./listed.js";
export { parseInput } from "./parse-input.js";
export { plainText } from "./plain-text.js";
export { readTextFile } from "./read-text-file.js";
export { createRedactor, MASK, type Redactor, redactJson, secretsOf } from "./redact.js";
export { suggest } from "./suggest.js";
