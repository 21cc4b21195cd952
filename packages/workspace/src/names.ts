import { isUtf8 } from "node:buffer";
import { DoggedError } from "@dogged/errors";

/**
 * A path or name with one character for each byte, which is how this package holds them inside.
 * Any name survives, and string order is git's order.
 */
export type RawPath = string;

/** What `node:fs` takes. */
export type Location = string | Buffer;

const NON_ASCII = /[\u0080-\uffff]/;
const STRAY_BYTE = /([\udc80-\udcff])/u;
const STRAY_BASE = 0xdc00;

export function toRaw(text: string): RawPath {
  if (!NON_ASCII.test(text)) return text;
  return text
    .split(STRAY_BYTE)
    .map((part, index) =>
      index % 2 ? String.fromCharCode(part.charCodeAt(0) - STRAY_BASE) : Buffer.from(part).toString("latin1"),
    )
    .join("");
}

/** A byte that is not UTF-8 becomes the lone surrogate U+DC00 plus its value, which JSON keeps and `toRaw` reverses. */
export function toText(raw: RawPath): string {
  if (!NON_ASCII.test(raw)) return raw;
  const bytes = Buffer.from(raw, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    text += length ? bytes.toString("utf8", at, at + length) : String.fromCharCode(STRAY_BASE + raw.charCodeAt(at));
    at += length ?? 1;
  }
  return text;
}

export function locate(root: string, path: RawPath): Location {
  if (path === "") return root;
  return NON_ASCII.test(path) ? Buffer.from(`${toRaw(root)}/${path}`, "latin1") : `${root}/${path}`;
}

export const childOf = (folder: RawPath, name: RawPath): RawPath => (folder === "" ? name : `${folder}/${name}`);
export const parentOf = (path: RawPath): RawPath => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const nameOf = (path: RawPath): RawPath => path.slice(path.lastIndexOf("/") + 1);
export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** The folders above a path, outermost first, without the root. */
export function parentsOf(path: RawPath): RawPath[] {
  const parents: RawPath[] = [];
  for (let at = path.indexOf("/"); at !== -1; at = path.indexOf("/", at + 1)) parents.push(path.slice(0, at));
  return parents;
}

/** In any case of letters, because the file system may not tell them apart. */
export const isInsideGit = (path: RawPath): boolean => /(^|\/)\.git(\/|$)/i.test(path);

/** A caller's root-relative path, normalised. */
export function parsePath(text: string): RawPath {
  const names = text.split("/").filter((name) => name !== "" && name !== ".");
  if (names.length === 0 || text.startsWith("/") || names.includes("..") || text.includes("\0")) {
    throw new DoggedError("invalid-path", `${JSON.stringify(text)} is not a path inside the workspace.`, {
      hint: 'Give a path relative to the root and without "..", such as src/index.js.',
    });
  }
  return toRaw(names.join("/"));
}

export interface PathsOption {
  /** Exact paths of files, not patterns or folders. */
  readonly paths?: readonly string[] | undefined;
}
