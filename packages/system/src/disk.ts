/** `create` fails with `EEXIST` if the file is there; `append` fails with `ENOENT` if it is not. */
export type OpenMode = "read" | "create" | "append";

export interface DiskFile {
  /** Reads from `position` into `buffer`, and returns the number of bytes read: 0 at the end. */
  read(buffer: Uint8Array, position: number): Promise<number>;
  /** Adds all of `bytes` at the end. After a rejection, any part of them may be in the file. */
  write(bytes: Uint8Array): Promise<void>;
  /** Makes the content durable. A new name is durable only after `Disk.syncDirectory`. */
  sync(): Promise<void>;
  truncate(length: number): Promise<void>;
  size(): Promise<number>;
  close(): Promise<void>;
}

export interface DiskEntry {
  readonly kind: "file" | "directory";
  readonly size: number;
}

/**
 * The file operations that durable code needs. Failures carry the system's code (`ENOENT`, `ENOSPC`).
 * Whatever is created is readable by its owner only.
 */
export interface Disk {
  open(path: string, mode: OpenMode): Promise<DiskFile>;
  readFile(path: string): Promise<Buffer>;
  list(directory: string): Promise<string[]>;
  /** `undefined` if nothing is at `path`. */
  stat(path: string): Promise<DiskEntry | undefined>;
  /** Makes one directory, and fails with `EEXIST` if it is there. */
  mkdir(path: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  /** Gives a file a second name, and fails with `EEXIST` if that name is taken. */
  link(from: string, to: string): Promise<void>;
  /** Removes a file or a whole directory; does nothing if it is absent. */
  remove(path: string): Promise<void>;
  syncDirectory(path: string): Promise<void>;
}
