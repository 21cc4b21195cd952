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

/** What `git merge-file` makes of three texts, and how many conflicts it has. `undefined` if one is not text. */
async function mergeTexts(
  objects: Objects,
  sides: Sides,
  options: readonly string[],
): Promise<{ output: Buffer; conflicts: number } | undefined> {
  const folder = scratchPath(objects.store);
  mkdirSync(folder, { mode: 0o700 });
  try {
    for (const side of ["base", "ours", "theirs"] as const) {
      const entry = sides[side];
      if (entry && !isFileMode(entry.mode)) return undefined;
      const body = entry ? await objects.read("blob", entry.id) : Buffer.alloc(0);
      if (body.subarray(0, 8000).includes(0)) return undefined;
      writeFileSync(join(folder, side), body);
    }
    const args = ["--git-dir=../..", "merge-file", "--stdout", ...options, "ours", "base", "theirs"];
    // The exit code counts the conflicts.
    const { code, output } = await privateGit(folder, args, { accept: (conflicts) => conflicts < 128 });
    return { output, conflicts: code };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function mergeLines(objects: Objects, sides: Sides, preferOurs: boolean): Promise<string | undefined> {
  const merged = await mergeTexts(objects, sides, preferOurs ? ["--ours"] : []);
  return merged?.conflicts === 0 ? objects.put({ type: "blob", body: merged.output }) : undefined;
}

/** Each side's lines at one place where they conflict, with one character for each byte. */
export interface ConflictingLines {
  readonly ours: string;
  readonly theirs: string;
}

/** Markers so long that no file has them. */
const MARKER_SIZE = 41;
const MARKED = /^<{41} ours\r?\n(.*?)^={41}\r?\n(.*?)^>{41} theirs\r?$/gms;

/** None for a file that has no lines to merge. */
export async function conflictingLines(objects: Objects, sides: Sides): Promise<ConflictingLines[]> {
  const merged = sides.ours && sides.theirs && (await mergeTexts(objects, sides, [`--marker-size=${MARKER_SIZE}`]));
  return [...(merged?.output.toString("latin1").matchAll(MARKED) ?? [])].map(([, ours = "", theirs = ""]) => ({
    ours,
    theirs,
  }));
}

/** Merges one path that each side changed in its own way. With `preferOurs`, our lines stand where they conflict. */
export async function mergeFile(objects: Objects, sides: Sides, preferOurs = false): Promise<Entry | FileConflict> {
  const { base, ours, theirs } = sides;
  if (!ours || !theirs) return "modified-and-deleted";
  if (!base) return preferOurs ? ours : "both-added";
  if ([base, ours, theirs].some((entry) => !isFileMode(entry.mode))) return "both-modified";
  const id = pick(base.id, ours.id, theirs.id) ?? (await mergeLines(objects, sides, preferOurs));
  return id ? { mode: mergeModes(base, ours, theirs), id } : "both-modified";
}
