import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { Edit } from "./settings-file.js";

/** The value at `path`. Throws if the text is not JSON with comments, or has something other than an object on the way. */
function valueAt(text: string, path: readonly string[]): unknown {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error)
    throw new Error(`line ${text.slice(0, error.offset).split("\n").length}: ${printParseErrorCode(error.error)}`);
  const nodeAt = (depth: number): typeof root => root && findNodeAtLocation(root, path.slice(0, depth));
  for (const depth of path.keys()) {
    if ((nodeAt(depth)?.type ?? "object") !== "object") throw new Error(`${path[depth - 1] ?? "it"} is not an object`);
  }
  const node = nodeAt(path.length);
  return node && getNodeValue(node);
}

function insert(text: string, path: readonly (string | number)[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const formattingOptions = { eol, insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  // Inserted first in its object or list: at the end, it would come between the last item and that item's comment.
  const start = parseTree(text) ? text : `${text}${/[^\n]$/.test(text) ? eol : ""}{}${eol}`;
  const options = { formattingOptions, isArrayInsertion: true, getInsertionIndex: (): number => 0 };
  return applyEdits(start, modify(start, [...path], value, options));
}

/** Sets a key, unless it is there. */
export function withEntry(path: readonly string[], value: unknown): Edit {
  return (text) => (valueAt(text, path) === undefined ? insert(text, path, value) : text);
}

/** Adds to a list, unless one of its items mentions `item` or `name`. */
export function withItem(key: string, item: string, name: string): Edit {
  return (text) => {
    const list = valueAt(text, [key]);
    if (list === undefined) return insert(text, [key], [item]);
    if (!Array.isArray(list)) throw new Error(`${key} is not a list`);
    // An item may be a source, a source with options, or an object with a `source`.
    const sources = list.map((entry) => String(Array.isArray(entry) ? entry[0] : (entry?.source ?? entry)));
    const isOurs = (source: string): boolean =>
      source === item || source.replace(/^npm:|(?<=[^:])@[^/]*$/g, "") === name;
    return sources.some(isOurs) ? text : insert(text, [key, 0], item);
  };
}
