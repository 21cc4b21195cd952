export { type BlobOptions, type BlobRef, type BlobSource, type Blobs, openBlobs } from "./blobs.js";
export { canonicalJson, hashJson } from "./canonical-json.js";
export {
  type Checkpoint,
  type CheckpointOptions,
  type Loaded,
  openCheckpoint,
  type SaveOptions,
  type SaveResult,
} from "./checkpoint.js";
export type { Migrations } from "./value.js";
