// Asks the verifier how much of each change may stay.
import { isUtf8 } from "node:buffer";
import { type EditReview, languageOf, type Protection, protectsFile, reviewEdit, rolesOf } from "@dogged/verifier";
import { type Change, type FileSource, pathsBetween, type Snapshots, type TreePair } from "@dogged/workspace";

/** The run's own work on protected files, which is not protected from it. */
export interface OwnWork {
  /** The files that it made or added to in earlier steps, and that nobody else has changed. */
  readonly own: ReadonlySet<string>;
  /** The files when the run began. Without it, only new files become the run's own. */
  readonly base?: string | undefined;
}

export interface Breaches {
  /** To be undone, with what each should hold. Only a part of a file may have to be put back. */
  readonly breached: Map<string, FileSource>;
  /** Tests and settings that the step made or added to, which is no breach. */
  readonly made: readonly string[];
}

/** Stands for a link, or for a file that is too large or is not UTF-8. The verifier takes it for binary. */
const NO_TEXT = "\0";

export async function findBreaches(
  snapshots: Snapshots,
  protection: Protection,
  { before, after }: TreePair,
  changes: readonly Change[],
  { own, base }: OwnWork,
): Promise<Breaches> {
  const found = { breached: new Map<string, FileSource>(), made: [] as string[] };
  const oldLinks = await snapshots.links(before);
  const links = new Set([...oldLinks, ...(await snapshots.links(after))].map(({ path }) => path));
  const roleOf = rolesOf(protection, snapshots.root, oldLinks);
  const changedEarlier = new Set(base === undefined ? [] : await pathsBetween(snapshots, base, before));
  /** The files that may stay if their mode is as it was, with their old text. */
  const kept = new Map<string, FileSource>();
  for (const { path, kind } of changes) {
    const [role, isWhole] = [roleOf(path), protectsFile(protection, path, roleOf)];
    if (role === "source" && (protection.manifests === false || !languageOf(path))) continue;
    const read = async (tree: string): Promise<Buffer | undefined> =>
      (isWhole && links.has(path)) || role === "asked" ? undefined : snapshots.read(tree, path);
    const textOf = (bytes: Buffer | undefined): string =>
      bytes && (!isWhole || isUtf8(bytes)) ? bytes.toString() : NO_TEXT;
    const [was, is] = [await read(before), await read(after)];
    const old = kind === "added" ? undefined : textOf(was);
    const now = kind === "deleted" ? undefined : textOf(is);
    const since = (start: string | undefined): Promise<EditReview> =>
      reviewEdit({ path, before: start, after: now }, protection, { roleOf });
    const review = await since(old);
    if (review.breaches.length === 0) {
      const isOnlyOurs = kind === "added" || (base !== undefined && !changedEarlier.has(path));
      if (review.role !== "source" && kind !== "deleted" && isOnlyOurs && !own.has(path)) found.made.push(path);
      if (isWhole && review.role !== "source" && old !== undefined && !own.has(path)) kept.set(path, { text: old });
      continue;
    }
    if (own.has(path) && role !== "asked") {
      const start = base === undefined ? undefined : await snapshots.read(base, path);
      if ((await since(start?.toString())).breaches.length === 0) continue;
    }
    const { allowed } = review;
    const isPartial = allowed !== undefined && allowed !== old && is !== undefined && isUtf8(is);
    found.breached.set(path, isPartial ? { text: allowed } : { tree: before });
  }
  // With its old text, such a file differs from what it was only if its mode does.
  const withOldText = kept.size > 0 ? await snapshots.edit(after, kept) : before;
  for (const path of await pathsBetween(snapshots, before, withOldText))
    if (kept.has(path)) found.breached.set(path, { tree: before });
  return found;
}
