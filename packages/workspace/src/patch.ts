import { isUtf8 } from "node:buffer";
import type { Writable } from "node:stream";
import { planEdits } from "./apply.js";
import { privateGit } from "./git.js";
import { UNSTORED } from "./modes.js";
import { type PathsOption, parsePath } from "./names.js";
import type { Objects } from "./objects.js";
import { hasNote, prepareStore, writeNote } from "./store.js";
import { diffTrees, parseTree } from "./trees.js";

const ALL_BINARY = "all-binary.attributes";

interface PatchRequest extends PathsOption {
  readonly from: string;
  readonly to: string;
}

const sectionsOf = (patch: Buffer): Buffer[] =>
  patch
    .toString("latin1")
    .split(/(?<=\n)(?=diff --git )/)
    .map((section) => Buffer.from(section, "latin1"));

/** The arguments that make git print the patch; `undefined` if it is empty. Files too large to store are left out. */
async function diffCommand(objects: Objects, { from, to, paths }: PatchRequest): Promise<string[] | undefined> {
  const trees = [parseTree(from), parseTree(to)] as const;
  const selected = paths && new Set(paths.map(parsePath));
  const all = await diffTrees(objects, ...trees);
  const differences = all.filter(
    (change) => (selected?.has(change.path) ?? true) && change.from?.mode !== UNSTORED && change.to?.mode !== UNSTORED,
  );
  if (differences.length === 0) return undefined;
  await prepareStore(objects.store);
  // Git would print half a patch before it met a damaged object.
  for (const change of differences)
    for (const side of [change.from, change.to]) if (side) await objects.read("blob", side.id);
  // A tree with only the chosen changes, so that no name has to pass through a command line.
  const edits = new Map(differences.map((difference) => [difference.path, difference.to]));
  const target = differences.length < all.length ? (await planEdits(objects, from, edits)).tree : to;
  return ["--git-dir=.", "diff-tree", "-r", "-p", "--binary", from, target];
}

export async function writePatch(objects: Objects, request: PatchRequest, sink: Writable): Promise<void> {
  const command = await diffCommand(objects, request);
  if (command) await privateGit(objects.store, command, { sink });
}

export async function patch(objects: Objects, request: PatchRequest): Promise<string> {
  const { store } = objects;
  const command = await diffCommand(objects, request);
  if (!command) return "";
  const text = (await privateGit(store, command)).output;
  if (isUtf8(text)) return text.toString();

  // Text in another encoding would not survive in a string, so those files are given as binary.
  if (!hasNote(store, ALL_BINARY)) await writeNote(store, ALL_BINARY, "* -diff\n");
  const binary = sectionsOf((await privateGit(store, ["-c", `core.attributesFile=${ALL_BINARY}`, ...command])).output);
  return sectionsOf(text)
    .map((section, index) => (isUtf8(section) ? section : binary[index]))
    .join("");
}
