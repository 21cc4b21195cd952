import * as fs from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "@dogged/errors";
import type { Disk, DiskEntry, DiskFile, OpenMode } from "./disk.js";

const fdatasync = promisify(fs.fdatasync);
const fsync = promisify(fs.fsync);

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR } = fs.constants;
const FLAGS: Record<OpenMode, number> = {
  read: O_RDONLY,
  create: O_RDWR | O_APPEND | O_CREAT | O_EXCL,
  append: O_RDWR | O_APPEND,
};

function fileAt(fd: number): DiskFile {
  return {
    read: async (buffer, position) => fs.readSync(fd, buffer, 0, buffer.length, position),
    async write(bytes): Promise<void> {
      for (let done = 0; done < bytes.length; ) done += fs.writeSync(fd, bytes, done);
    },
    sync: () => fdatasync(fd),
    truncate: async (length) => fs.ftruncateSync(fd, length),
    size: async () => fs.fstatSync(fd).size,
    close: async () => fs.closeSync(fd),
  };
}

/** The real disk. Calls that the page cache answers run inline: a trip through the thread pool costs more than they do. */
export const systemDisk: Disk = {
  open: async (path, mode) => fileAt(fs.openSync(path, FLAGS[mode], 0o600)),
  readFile: async (path) => fs.readFileSync(path),
  list: async (directory) => fs.readdirSync(directory),
  async stat(path): Promise<DiskEntry | undefined> {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    return stats && { kind: stats.isDirectory() ? "directory" : "file", size: stats.size };
  },
  mkdir: async (path) => fs.mkdirSync(path, { mode: 0o700 }),
  rename: async (from, to) => fs.renameSync(from, to),
  link: async (from, to) => fs.linkSync(from, to),
  async remove(path): Promise<void> {
    try {
      fs.unlinkSync(path);
    } catch (error) {
      // For a directory, Linux says `EISDIR` and macOS `EPERM`.
      if (hasCode(error, "EISDIR", "EPERM")) await fs.promises.rm(path, { recursive: true, force: true });
      else if (!hasCode(error, "ENOENT")) throw error;
    }
  },
  async syncDirectory(path): Promise<void> {
    const fd = fs.openSync(path, O_RDONLY);
    await fsync(fd).finally(() => fs.closeSync(fd));
  },
};
