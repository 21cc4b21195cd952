import { TaskListError } from "./error.js";
import type { ParsedList, TaskListOptions } from "./format.js";
import { type Entry, giveIds } from "./ids.js";
import { parseJson } from "./json/parse.js";
import { parseMarkdown } from "./markdown/parse.js";
import { MAX_BYTES } from "./schema.js";

export interface ParsedFile extends ParsedList {
  readonly entries: readonly Entry[];
  /** The byte order mark, or nothing. With `text` it encodes to the file's own bytes. */
  readonly bom: string;
  readonly text: string;
}

function decode(bytes: Uint8Array, file: string): string {
  if (bytes.length > MAX_BYTES) {
    const what = `The list holds ${bytes.length.toLocaleString("en")} bytes, and the limit is 16 MB.`;
    throw new TaskListError("list-too-large", what, { file, hint: "Split the list, or take out what is done." });
  }
  const hint = "Save it as UTF-8 text.";
  if (bytes.includes(0)) {
    const what = "The list is not UTF-8: it holds NUL bytes, so it is UTF-16, UTF-32 or binary.";
    throw new TaskListError("not-text", what, { file, hint });
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    const line = new TextDecoder().decode(bytes).split("\ufffd", 1)[0]?.split("\n").length;
    const what = "The list is not UTF-8: it is in another encoding, such as Windows-1252.";
    throw new TaskListError("not-text", what, { file, line, hint, cause });
  }
}

/** Finds the entries and gives each an id. It judges no dependency, so a list that would be refused can be marked. */
export function parseFile(bytes: Uint8Array, { name, tag, formats = [] }: TaskListOptions): ParsedFile {
  const whole = decode(bytes, name);
  const bom = whole.startsWith("\ufeff") ? "\ufeff" : "";
  const source = { text: whole.slice(bom.length), name, tag };
  let list: ParsedList | undefined;
  for (const format of formats) list ??= format.parse(source);
  list ??= parseJson(source) ?? parseMarkdown(source);
  return { ...list, entries: giveIds(list.entries), bom, text: source.text };
}
