export { parseInput } from "./parse-input.js";
export { parseWritten } from "./parse-written.js";
export { plainText } from "./plain-text.js";
export * from "./pure.js";
export { readFileBytes, readTextFile, readTextStream } from "./read-text-file.js";
export { createRedactor, MASK, type Redactor, redactJson, secretsOf } from "./redact.js";
export { isSecret } from "./secret-names.js";
export { suggest } from "./suggest.js";
