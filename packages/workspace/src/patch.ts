import { isUtf8 } from "node:buffer";
import { planEdits } from "./apply.js";
import { privateGit } from "./git.js";
import type { RawPath } from "./names.js";
import type { Objects } from "./objects.js";
import { hasNote, prepareStore, writeNote } from "./store.js";
import { diffTrees } from "./trees.js";

const ALL_BINARY = "all-binary.attributes";

const sectionsOf = (patch: Buffer): Buffer[] =>
  patch
    .toString("latin1")
    .split(/(?<=\n)(?=diff --git )/)
    .map((section) => Buffer.from(section, "latin1"));

export async function patch(objects: Objects, from: string, to: string, paths: RawPath[] | undefined): Promise<string> {
  const { store } = objects;
  const selected = paths && new Set(paths);
  const differences = (await diffTrees(objects, from, to)).filter(({ path }) => selected?.has(path) ?? true);
  if (differences.length === 0) return "";
  await prepareStore(store);
  // A tree with only the chosen changes, so that no name has to pass through a command line.
  const edits = new Map(differences.map((difference) => [difference.path, difference.to]));
  const target = selected ? (await planEdits(objects, from, edits)).tree : to;
  const diff = async (...settings: string[]): Promise<Buffer> =>
    (await privateGit(store, ["--git-dir=.", ...settings, "diff-tree", "-r", "-p", "--binary", from, target])).output;
  const text = await diff();
  if (isUtf8(text)) return text.toString();

  // Text in another encoding would not survive in a string, so those files are given as binary.
  if (!hasNote(store, ALL_BINARY)) await writeNote(store, ALL_BINARY, "* -diff\n");
  const binary = sectionsOf(await diff("-c", `core.attributesFile=${ALL_BINARY}`));
  return sectionsOf(text)
    .map((section, index) => (isUtf8(section) ? section : binary[index]))
    .join("");
}
