import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { privateGit } from "./git.js";
import { gitMode, isFileMode } from "./modes.js";
import type { Objects } from "./objects.js";
import { scratchPath } from "./store.js";
import type { Entry } from "./trees.js";

/** Binary files and links have no lines to merge, so two different changes to one are `both-modified`. */
export type FileConflict = "both-modified" | "both-added" | "modified-and-deleted";

export interface Sides {
  readonly base: Entry | undefined;
  readonly ours: Entry | undefined;
  readonly theirs: Entry | undefined;
}

/** The value that keeps both changes, unless both sides changed it differently. */
function pick(base: string | undefined, ours: string, theirs: string): string | undefined {
  if (ours === theirs || theirs === base) return ours;
  return ours === base ? theirs : undefined;
}

/** Where both sides changed the permissions, ours stay, unless theirs alone changed the executable bit. */
export function mergeModes(base: Entry, ours: Entry, theirs: Entry): string {
  const [was, mine, other] = [base, ours, theirs].map(({ mode }) => gitMode(mode));
  return pick(base.mode, ours.mode, theirs.mode) ?? (mine === was && other !== was ? theirs.mode : ours.mode);
}

async function mergeLines(objects: Objects, ids: Record<keyof Sides, string>): Promise<string | undefined> {
  const folder = scratchPath(objects.store);
  mkdirSync(folder, { mode: 0o700 });
  try {
    for (const [side, id] of Object.entries(ids)) {
      const body = await objects.read("blob", id);
      if (body.subarray(0, 8000).includes(0)) return undefined;
      writeFileSync(join(folder, side), body);
    }
    const args = ["--git-dir=../..", "merge-file", "--stdout", "ours", "base", "theirs"];
    // The exit code counts the conflicts.
    const { code, output } = await privateGit(folder, args, { accept: (conflicts) => conflicts < 128 });
    return code === 0 ? objects.put({ type: "blob", body: output }) : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Merges one path that each side changed in its own way. */
export async function mergeFile(objects: Objects, { base, ours, theirs }: Sides): Promise<Entry | FileConflict> {
  if (!ours || !theirs) return "modified-and-deleted";
  if (!base) return "both-added";
  if ([base, ours, theirs].some((entry) => !isFileMode(entry.mode))) return "both-modified";
  const mode = mergeModes(base, ours, theirs);
  const id =
    pick(base.id, ours.id, theirs.id) ??
    (await mergeLines(objects, { base: base.id, ours: ours.id, theirs: theirs.id }));
  return id ? { mode, id } : "both-modified";
}
