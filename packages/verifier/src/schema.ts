// The stored forms and their wording. This entry loads no module of Node's, and no parser.
export * from "./describe.js";
export * from "./report-text.js";
export * from "./stored.js";
