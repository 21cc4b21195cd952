export { type BlobOptions, type BlobRef, type Blobs, openBlobs } from "./blobs.js";
export { canonicalJson, hashJson } from "./canonical-json.js";
export * from "./checkpoint.js";
export type { BlobSource } from "./pieces.js";
export type { Migrations } from "./value.js";
