import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { DoggedError, hasCode, isDoggedError, messageOf } from "@dogged/errors";

async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? "a directory" : "a pipe or a device";
      throw new DoggedError("not-a-file", `${path} is ${kind}, not a file.`, { hint: "Give the path of a text file." });
    }
    if (stats.size > maxBytes) {
      throw new DoggedError("file-too-large", `${path} holds ${stats.size} bytes; the limit is ${maxBytes}.`, {
        hint: "Check that this is the file you meant, or shorten it.",
      });
    }
    return await file.readFile();
  } finally {
    await file.close();
  }
}

function encodingOf([first, second]: Buffer): string {
  // With no byte order mark, the zero half of a first ASCII character gives UTF-16 away.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

function decode(path: string, bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  const notText = (why: string, cause?: unknown): DoggedError =>
    new DoggedError("not-text", `${path} ${why}.`, { hint: "Save it as UTF-8 text.", cause });
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const before = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1)[0] ?? "";
    const where = `is not valid ${encoding.toUpperCase()} at line ${before.split("\n").length}`;
    throw notText(`${where}: it is binary, or in another encoding such as Windows-1252`, cause);
  }
  if (text.includes("\0")) throw notText("holds NUL characters: it is binary, or in UTF-32");
  return text.replace(/\r\n?/g, "\n");
}

/** Like `readTextFile`, for a stream such as standard input. `name` is for messages. */
export async function readTextStream(
  stream: AsyncIterable<Buffer>,
  { name, maxBytes }: { readonly name: string; readonly maxBytes: number },
): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes)
      throw new DoggedError("file-too-large", `${name} holds over ${maxBytes} bytes.`, { hint: "Shorten it." });
    chunks.push(chunk);
  }
  return decode(name, Buffer.concat(chunks));
}

/**
 * Reads a file as people save it: UTF-8 or UTF-16, with or without a byte order mark. Line endings become `\n`.
 * Fails with `file-not-found`, `not-a-file`, `file-too-large`, `not-text` or `file-unreadable`.
 */
export async function readTextFile(path: string, { maxBytes }: { readonly maxBytes: number }): Promise<string> {
  return decode(path, await readFileBytes(path, { maxBytes }));
}

/** The bytes of an ordinary file. It fails as `readTextFile` does, but never with `not-text`. */
export async function readFileBytes(path: string, { maxBytes }: { readonly maxBytes: number }): Promise<Buffer> {
  try {
    return await readBytes(path, maxBytes);
  } catch (cause) {
    if (isDoggedError(cause)) throw cause;
    if (hasCode(cause, "ENOENT", "ENOTDIR")) {
      throw new DoggedError("file-not-found", `${path} does not exist.`, { hint: "Check the path.", cause });
    }
    throw new DoggedError("file-unreadable", `${path} cannot be read: ${messageOf(cause)}`, {
      hint: "Check the path and its permissions.",
      cause,
    });
  }
}
