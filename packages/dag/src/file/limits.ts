export const MAX_FILE_BYTES: number = 32 * 1024 * 1024;
export const MAX_NODES = 200_000;
/** Of groups and workflows inside each other. */
export const MAX_NESTING = 16;
/** Of lists and mappings inside each other. */
export const MAX_DEPTH = 100;

export const TOO_MANY_NODES = "A workflow may have 200,000 nodes at most.";
