export { type BlobOptions, type BlobRef, type Blobs, openBlobs } from "./blobs.js";
export { canonicalJson, hashJson } from "./canonical-json.js";
export {
  type Checkpoint,
  type CheckpointOptions,
  type Loaded,
  openCheckpoint,
  type SaveOptions,
  type SaveResult,
} from "./checkpoint.js";
export type { BlobSource } from "./pieces.js";
export type { Migrations } from "./value.js";
