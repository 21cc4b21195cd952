/** One file before and after. `undefined` stands for a file that does not exist. Line endings are as stored. */
export interface FileChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** A file and its text. */
export interface TextFile {
  readonly path: string;
  readonly text: string;
}
