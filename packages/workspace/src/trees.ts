import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { FOLDER, gitMode, isMode } from "./modes.js";
import { childOf, type RawPath, toText } from "./names.js";
import { idOf, type Objects } from "./objects.js";

export const changeSchema = z.object({ path: z.string(), kind: z.enum(["added", "modified", "deleted"]) });
export type Change = z.infer<typeof changeSchema>;

export const EMPTY_TREE: string = idOf({ type: "tree", body: Buffer.alloc(0) });

export const isTreeId = (text: string): boolean => /^[0-9a-f]{40}$/.test(text);

export function parseTree(tree: string): string {
  if (isTreeId(tree)) return tree;
  throw new DoggedError("invalid-tree", `${JSON.stringify(tree)} is not the id of a snapshot.`, {
    hint: "Pass the 40 hexadecimal digits that take() returned as tree.",
  });
}

export interface Entry {
  readonly mode: string;
  readonly id: string;
}

/** One file or link that differs between two trees. */
export interface Difference {
  readonly path: RawPath;
  readonly from: Entry | undefined;
  readonly to: Entry | undefined;
}

/** New content by path; `undefined` deletes. */
export type Edits = Map<RawPath, Entry | undefined>;

export const sameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;
/** The same to git, which knows of no permission but the executable bit. */
export const sameContent = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.id === b?.id && (a && gitMode(a.mode)) === (b && gitMode(b.mode));
const asFile = (entry: Entry | undefined): Entry | undefined => (entry?.mode === FOLDER ? undefined : entry);
const asTree = (entry: Entry | undefined): string => (entry?.mode === FOLDER ? entry.id : EMPTY_TREE);

export function changeOf({ path, from, to }: Difference): Change {
  if (!from) return { path: toText(path), kind: "added" };
  return { path: toText(path), kind: to ? "modified" : "deleted" };
}

/** Git orders a folder as if its name ended in a slash. */
export const sortKey = (name: RawPath, isFolder: boolean): string => (isFolder ? `${name}/` : name);

/** `entries` must be in git's order. */
export function encodeTree(entries: readonly (Entry & { readonly name: RawPath })[]): Buffer {
  const body = Buffer.allocUnsafe(entries.reduce((size, { mode, name }) => size + mode.length + name.length + 22, 0));
  let at = 0;
  for (const { mode, name, id } of entries) {
    at += body.write(`${mode} ${name}\0`, at, "latin1");
    at += body.write(id, at, "hex");
  }
  return body;
}

/** One step's snapshots are compared several times over, and then with the next step's. */
const latestTrees = new WeakMap<Objects, Map<string, ReadonlyMap<RawPath, Entry>>>();
const MOST_KEPT_TREES = 16;

export async function readTree(objects: Objects, id: string): Promise<ReadonlyMap<RawPath, Entry>> {
  const latest = latestTrees.get(objects) ?? new Map<string, ReadonlyMap<RawPath, Entry>>();
  const entries = latest.get(id) ?? (await decodeTree(objects, id));
  const [oldest = ""] = latest.keys();
  latestTrees.set(objects, latest.set(id, entries));
  if (latest.size > MOST_KEPT_TREES) latest.delete(oldest);
  return entries;
}

async function decodeTree(objects: Objects, id: string): Promise<Map<RawPath, Entry>> {
  const entries = new Map<RawPath, Entry>();
  if (id === EMPTY_TREE) return entries;
  const body = await objects.read("tree", id);
  for (let at = 0; at < body.length; ) {
    const space = body.indexOf(32, at);
    const end = body.indexOf(0, at);
    const mode = body.toString("latin1", at, space);
    const name = body.toString("latin1", space + 1, end);
    if (end < space || /^\.{0,2}$|\//.test(name) || !isMode(mode)) {
      throw new DoggedError("snapshot-damaged", `The tree ${id} has an entry that no snapshot can hold.`, {
        hint: "Use a tree that a snapshot returned.",
      });
    }
    at = end + 21;
    entries.set(name, { mode, id: body.toString("hex", end + 1, at) });
  }
  return entries;
}

/** Sorted by path. Folders that are the same on both sides are not read. */
export async function diffTrees(objects: Objects, fromTree: string, toTree: string): Promise<Difference[]> {
  const differences: Difference[] = [];
  const compare = async (folder: RawPath, fromId: string, toId: string): Promise<void> => {
    const before = await readTree(objects, fromId);
    const after = await readTree(objects, toId);
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const from = before.get(name);
      const to = after.get(name);
      if (sameEntry(from, to)) continue;
      const path = childOf(folder, name);
      if (asFile(from) || asFile(to)) differences.push({ path, from: asFile(from), to: asFile(to) });
      if (asTree(from) !== asTree(to)) await compare(path, asTree(from), asTree(to));
    }
  };
  if (fromTree !== toTree) await compare("", fromTree, toTree);
  return differences.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Returns a function that finds the file or link at a path of `tree`, reading each folder once. */
export function finderIn(objects: Objects, tree: string): (path: RawPath) => Promise<Entry | undefined> {
  const folders = new Map<string, ReadonlyMap<RawPath, Entry>>();
  return async (path) => {
    let entry: Entry | undefined = { mode: FOLDER, id: tree };
    for (const name of path.split("/")) {
      const id = asTree(entry);
      if (!folders.has(id)) folders.set(id, await readTree(objects, id));
      entry = folders.get(id)?.get(name);
    }
    return asFile(entry);
  };
}

/** `tree` with `edits` made. A new file replaces whatever is in its way. */
export async function editTree(objects: Objects, tree: string, edits: Edits): Promise<string> {
  if (edits.size === 0) return tree;
  const entries = new Map(await readTree(objects, tree));
  const below = new Map<RawPath, Edits>();
  for (const [path, entry] of edits) {
    const slash = path.indexOf("/");
    if (slash !== -1) {
      const name = path.slice(0, slash);
      below.set(name, (below.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
    } else if (entry) entries.set(path, entry);
    else if (asFile(entries.get(path))) entries.delete(path);
  }
  for (const [name, inner] of below) {
    const id = await editTree(objects, asTree(entries.get(name)), inner);
    if (id !== EMPTY_TREE) entries.set(name, { mode: FOLDER, id });
    else if (!asFile(entries.get(name))) entries.delete(name);
  }
  const sorted = [...entries]
    .map(([name, entry]) => ({ ...entry, name, key: sortKey(name, entry.mode === FOLDER) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  return objects.put({ type: "tree", body: encodeTree(sorted) }, tree);
}
