import { isUtf8 } from "node:buffer";
import { chmod, readFile, readlink, realpath, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { makeDirectory, unlessMissing, writeDurably } from "@dogged/system";

/** Another program's settings, with all that is needed to write them back the same way. */
export interface Settings {
  /** With links followed, so that a link into the user's dotfiles stays one. */
  readonly path: string;
  readonly text: string;
  readonly byteOrderMark: string;
  readonly mode: number;
}

const LARGEST = 64 * 1024 * 1024;

/** A file that is not there is empty. */
export async function readSettings(file: string): Promise<Settings> {
  const found = await unlessMissing(stat(file));
  if (!found) {
    const target = await unlessMissing(readlink(file));
    return { path: target ? resolve(dirname(file), target) : file, text: "", byteOrderMark: "", mode: 0o644 };
  }
  if (!found.isFile() || found.size > LARGEST) throw new Error("it is not a file of at most 64 MB");
  const bytes = await readFile(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is saved as UTF-16 or another encoding than UTF-8");
  const whole = bytes.toString("utf8");
  const byteOrderMark = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = whole.slice(byteOrderMark.length);
  return { path: await realpath(file), text, byteOrderMark, mode: found.mode & 0o777 };
}

export async function writeSettings({ path, text, byteOrderMark, mode }: Settings): Promise<void> {
  await makeDirectory(dirname(path));
  await writeDurably(path, byteOrderMark + text);
  await chmod(path, mode);
}

/** A file's text with Dogged in it. It throws, saying why, if the text cannot take that. */
export type Edit = (text: string) => string;
