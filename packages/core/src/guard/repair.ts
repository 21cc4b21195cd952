import { createWriteStream } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, posix } from "node:path";
import { finished } from "node:stream/promises";
import { hasCode, messageOf } from "@dogged/errors";
import { makeDirectory } from "@dogged/system";
import { listed } from "@dogged/text";
import { type FileSource, pathsBetween, replacedByCheckout, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import { asIn } from "./authors.js";
import type { Span } from "./spans.js";

/** Why protected files were left as they are. */
export const notUndoneSchema = z.object({ reason: z.enum(["checkout", "blocked"]), message: z.string() });
export type NotUndone = z.infer<typeof notUndoneSchema>;

export interface Repair {
  readonly undone: string[];
  /** Somebody has changed these again since the step ended. */
  readonly changedSince: ReadonlySet<string>;
  readonly notUndone?: NotUndone | undefined;
}

export interface RepairRequest {
  readonly step: string;
  readonly span: Span;
  /** The files before the step, and what each file that it must not change should hold. */
  readonly before: string;
  readonly files: ReadonlyMap<string, FileSource>;
}

function checkoutTrouble(step: string, paths: readonly string[], replaced: readonly string[]): NotUndone {
  const others = paths.filter((path) => !replaced.includes(path));
  const also = others.length > 0 ? ` Also changed, and not by it: ${listed(others)}.` : "";
  const message = `A checkout or pull during ${step} replaced ${listed(replaced)}. Nothing was undone.${also}`;
  return { reason: "checkout", message };
}

export const stuck = (paths: readonly string[], why: string): NotUndone => ({
  reason: "blocked",
  message: `Protected files were changed (${listed(paths)}) and cannot be put back: ${why}`,
});

const outOfSight = (step: string, paths: readonly string[]): NotUndone => ({
  reason: "blocked",
  message: `During ${step}, protected files became ignored, so that a change to them would go unseen: ${listed(paths)}. \`git check-ignore -v FILE\` shows the pattern to remove.`,
});

/** The ignore files by which the step took protected files out of sight. They are put back too. */
async function hidingFiles(snapshots: Snapshots, { span, before }: RepairRequest, paths: string[]): Promise<string[]> {
  const hidden = paths.filter((path) => !snapshots.covers(path));
  const changed = hidden.length > 0 ? await pathsBetween(snapshots, before, span.closing.tree) : [];
  const reaches = (folder: string): boolean => folder === "." || hidden.some((path) => path.startsWith(`${folder}/`));
  return changed.filter((path) => posix.basename(path) === ".gitignore" && reaches(posix.dirname(path)));
}

/** Puts files back, but only those that still hold what the step left in them. Safe to repeat. */
export async function repair(snapshots: Snapshots, request: RepairRequest): Promise<Repair> {
  const { step, span, before, files } = request;
  const expected = span.closing.tree;
  const breached = [...files.keys()];
  const since = new Set(await pathsBetween(snapshots, expected, (await snapshots.take()).tree));
  const asLeft = breached.filter((path) => !since.has(path));
  const replaced = await replacedByCheckout(snapshots.root, span.opening.head, asLeft);
  if (replaced.length > 0)
    return { undone: [], changedSince: new Set(), notUndone: checkoutTrouble(step, breached, replaced) };
  const wanted = new Map([...asIn(before, await hidingFiles(snapshots, request, breached)), ...files]);
  const paths = [...wanted.keys()].sort();
  try {
    const { kept = [] } = await snapshots.restore(await snapshots.edit(expected, wanted), { paths, expected });
    const keptAs = (reason: string): string[] => kept.flatMap((file) => (file.reason === reason ? [file.path] : []));
    const [left, large] = [new Set(kept.map(({ path }) => path)), keptAs("oversized")];
    const uncovered = paths.filter((path) => !snapshots.covers(path));
    const watched = new Set(uncovered.length > 0 ? await snapshots.list(before) : []);
    const hidden = uncovered.filter((path) => watched.has(path));
    const unwatched = hidden.length > 0 ? outOfSight(step, hidden) : undefined;
    return {
      undone: paths.filter((path) => !left.has(path)),
      changedSince: new Set(keptAs("changed")),
      notUndone: large.length > 0 ? stuck(large, "a file of over 100 MiB is watched, but not stored.") : unwatched,
    };
  } catch (error) {
    if (!hasCode(error, "path-blocked", "snapshot-damaged", "snapshot-missing")) throw error;
    return { undone: [], changedSince: new Set(), notUndone: stuck(paths, messageOf(error)) };
  }
}

/** Writes, at any size, the patch that makes the undone changes again. */
export async function keepPatch(snapshots: Snapshots, from: string, to: string, file: string): Promise<void> {
  await makeDirectory(dirname(file));
  const sink = createWriteStream(`${file}.tmp`, { mode: 0o600 });
  const written = snapshots.writePatch(from, to, sink).finally(() => sink.end());
  await Promise.all([written, finished(sink)]);
  await rename(`${file}.tmp`, file);
}
