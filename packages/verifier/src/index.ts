export type { FileChange, TextFile } from "./change.js";
export * from "./schema.js";
