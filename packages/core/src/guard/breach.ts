import type { Change, FileSource, Snapshots, TreePair } from "@dogged/workspace";
import { repairManifest } from "./manifests.js";
import type { Policy } from "./policy.js";
import { guardingOf } from "./protection.js";

/** What was done to files that a step may not change. */
export interface Breach {
  /** What each of them should hold. Of a manifest, only a part may have to be put back. */
  readonly files: Map<string, FileSource>;
  /** New tests and manifests, which are no breach. */
  readonly made: string[];
}

/** `own`: what the run made in earlier steps, and may change. */
export async function findBreach(
  snapshots: Snapshots,
  { before, after }: TreePair,
  changes: readonly Change[],
  { protection, readOnly }: Policy,
  own: ReadonlySet<string>,
): Promise<Breach> {
  const breach: Breach = { files: new Map(), made: [] };
  if (changes.length === 0 || (!protection && readOnly !== "undo")) return breach;
  const guarding = protection && guardingOf(protection, snapshots.root, await snapshots.links(before));
  for (const { path, kind } of changes) {
    const how = readOnly === "undo" ? "whole" : guarding?.(path);
    if (!how) continue;
    const isOwn = how !== "whole" && (kind === "added" || own.has(path));
    if (isOwn && !own.has(path)) breach.made.push(path);
    if (how !== "part") {
      if (!isOwn) breach.files.set(path, { tree: before });
      continue;
    }
    const [was, is] = [await snapshots.read(before, path), await snapshots.read(after, path)].map((b) => b?.toString());
    const text = repairManifest(path, was, is, protection?.packageScripts === true && !isOwn);
    if (text !== is) breach.files.set(path, text === was || text === undefined ? { tree: before } : { text });
  }
  return breach;
}
