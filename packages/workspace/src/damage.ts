import { hasCode } from "@dogged/errors";
import { bytesAt } from "./apply.js";
import { statOf } from "./files.js";
import { userGit } from "./git.js";
import { gitDirectoryOf } from "./git-directory.js";
import { FOLDER, UNSTORED } from "./modes.js";
import { childOf, type RawPath, toText } from "./names.js";
import { idOf, Objects, type Rescue } from "./objects.js";
import { Scanner, type ScannerOptions } from "./scanner.js";
import type { Seen } from "./stat-cache.js";
import { encodeTree, readTree } from "./trees.js";

type Index = Map<string, { readonly path: RawPath; readonly seen: Seen }>;

function indexOf(seen: Seen | undefined, path: RawPath = "", index: Index = new Map()): Index {
  if (!seen?.id) return index;
  index.set(seen.id, { path, seen });
  for (const child of seen.children ?? []) indexOf(child, childOf(path, child.name), index);
  return index;
}

/** Finds lost content in the files of the root as they are now, and else in its git repository. */
export function rescueFrom(store: string, options: Omit<ScannerOptions, "objects">): Rescue {
  const { root } = options;
  let index: Index = new Map();
  const inRoot: Rescue = async (type, id) => {
    const { path, seen } = index.get(id) ?? {};
    if (path === undefined) return undefined;
    const body = seen?.children ? encodeTree(seen.children.filter((child) => child.id !== "")) : bytesAt(root, path);
    return body && idOf({ type, body }) === id ? body : undefined;
  };
  return async (type, id) => {
    if (!statOf(root)) return undefined;
    const known = await inRoot(type, id);
    if (known) return known;
    // A scanner of its own, as the one that met the damage may be in the middle of something.
    const scanner = new Scanner({ ...options, objects: new Objects(store) });
    await scanner.scan();
    index = indexOf(scanner.top);
    const found = await inRoot(type, id);
    if (found || !gitDirectoryOf(root)) return found;
    return (await userGit(root, ["cat-file", type, id], { accept: () => true })).output;
  };
}

/** Content that a snapshot names and the store cannot give. */
export interface Damage {
  readonly id: string;
  /** Where a snapshot has it; empty for a whole snapshot. */
  readonly path: string;
  readonly mended: boolean;
}

/** Reads all that the snapshots hold, and mends what it can. An id that is not of a stored tree is passed over. */
export async function examine(objects: Objects, trees: Iterable<string>): Promise<Damage[]> {
  const damage: Damage[] = [];
  const visited = new Set<string>();
  const visit = async (type: "tree" | "blob", id: string, path: RawPath): Promise<void> => {
    if (visited.has(id)) return;
    visited.add(id);
    if (!(await objects.isIntact(type, id))) {
      const body = await objects.read(type, id).catch((error: unknown) => {
        if (!hasCode(error, "snapshot-damaged", "snapshot-missing")) throw error;
      });
      damage.push({ id, path: toText(path), mended: body !== undefined });
      if (!body) return;
    }
    for (const [name, entry] of type === "tree" ? await readTree(objects, id) : []) {
      if (entry.mode !== UNSTORED) await visit(entry.mode === FOLDER ? "tree" : "blob", entry.id, childOf(path, name));
    }
  };
  for (const id of trees) {
    const isOther = !objects.has(id) || (await objects.isIntact("commit", id)) || (await objects.isIntact("blob", id));
    if (!isOther) await visit("tree", id, "");
  }
  return damage;
}
