import { DoggedError } from "@dogged/errors";
import { FILE, FOLDER, gitMode, UNSTORED } from "./modes.js";
import { isInsideGit, parsePath } from "./names.js";
import { Objects } from "./objects.js";
import { explained } from "./snapshots.js";
import { prepareStore } from "./store.js";
import { diffTrees, type Edits, EMPTY_TREE, editTree, finderIn, parseTree, readTree } from "./trees.js";

export interface TransferContent {
  /** Snapshots by a plain name. */
  readonly trees: Readonly<Record<string, string>>;
  /** By a path that begins with no snapshot's name. */
  readonly files?: Readonly<Record<string, string | Uint8Array>> | undefined;
  /** An earlier commit. Git does not send again what the other side has in that one. */
  readonly parent?: string | undefined;
}

export interface TransferCommit {
  readonly parent: string | undefined;
  /** A name that the commit lacks gives the empty snapshot. */
  tree(name: string): string;
  read(path: string): Promise<Buffer | undefined>;
}

const SIGNATURE = "Dogged <dogged@localhost> 0 +0000";

function inStore<T>(store: string, work: (objects: Objects) => Promise<T>): Promise<T> {
  return explained(store, async () => {
    await prepareStore(store);
    const objects = new Objects(store);
    objects.put({ type: "tree", body: Buffer.alloc(0) });
    const value = await work(objects);
    await objects.flush();
    return value;
  });
}

/** `tree` without these files, and without what git hosts refuse: `.git` folders, unstored files and unusual modes. */
export function treeWithout(store: string, tree: string, paths: readonly string[]): Promise<string> {
  return inStore(store, async (objects) => {
    const edits: Edits = new Map();
    for (const { path, to } of await diffTrees(objects, EMPTY_TREE, parseTree(tree))) {
      if (!to || to.mode === UNSTORED || isInsideGit(path)) edits.set(path, undefined);
      else if (to.mode !== gitMode(to.mode)) edits.set(path, { id: to.id, mode: gitMode(to.mode) });
    }
    for (const path of paths) edits.set(parsePath(path), undefined);
    return editTree(objects, tree, edits);
  });
}

/** Wraps snapshots and files in a commit, for git to push. The same content gives the same id. */
export function packTransferCommit(store: string, { trees, files = {}, parent }: TransferContent): Promise<string> {
  return inStore(store, async (objects) => {
    const edits: Edits = new Map();
    for (const [name, id] of Object.entries(trees)) {
      if (parseTree(id) !== EMPTY_TREE) edits.set(parsePath(name), { mode: FOLDER, id });
    }
    for (const [path, content] of Object.entries(files)) {
      edits.set(parsePath(path), { mode: FILE, id: objects.put({ type: "blob", body: Buffer.from(content) }) });
    }
    const tree = await editTree(objects, EMPTY_TREE, edits);
    const head = [`tree ${tree}`, ...(parent ? [`parent ${parseTree(parent)}`] : [])];
    const body = Buffer.from([...head, `author ${SIGNATURE}`, `committer ${SIGNATURE}`, "", "Parcel", ""].join("\n"));
    return objects.put({ type: "commit", body });
  });
}

/** Looks into a commit that git has fetched into `store`. */
export async function openTransferCommit(store: string, commit: string): Promise<TransferCommit> {
  const objects = new Objects(store);
  const text = (await objects.read("commit", parseTree(commit))).toString("latin1");
  const [, root, parent] = /^tree ([0-9a-f]{40})\n(?:parent ([0-9a-f]{40})\n)?/.exec(text) ?? [];
  if (!root) {
    throw new DoggedError("snapshot-damaged", `The commit ${commit} names no tree.`, { hint: "Fetch it again." });
  }
  const entries = await readTree(objects, root);
  const find = finderIn(objects, root);
  return {
    parent,
    tree(name): string {
      const entry = entries.get(parsePath(name));
      return entry?.mode === FOLDER ? entry.id : EMPTY_TREE;
    },
    async read(path): Promise<Buffer | undefined> {
      const entry = await find(parsePath(path));
      return entry && objects.read("blob", entry.id);
    },
  };
}
