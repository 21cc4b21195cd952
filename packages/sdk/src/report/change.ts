import { isDeepStrictEqual } from "node:util";
import { orDamage, type ReportedChange, readSnapshots, shownPatch } from "@dogged/core";
import { ignoring } from "@dogged/errors";
import type { Snapshots, TreePair } from "@dogged/workspace";
import { wholeChange } from "../overrides.js";
import type { Session } from "../session.js";

const MOST_FILES = 100;
const LARGEST_FILE = 2 * 1024 * 1024;

/** A binary or huge file would make pages of patch that nobody reads. */
async function isReadable(snapshots: Snapshots, { before, after }: TreePair, path: string): Promise<boolean> {
  const sides = [await snapshots.read(before, path), await snapshots.read(after, path)].flatMap((side) => side ?? []);
  return sides.length > 0 && sides.every((side) => side.length <= LARGEST_FILE && !side.subarray(0, 8000).includes(0));
}

async function readChange(session: Session, id: string): Promise<ReportedChange | undefined> {
  const { host } = session.runtime;
  const pair = await wholeChange(session, id, (run) =>
    host.warn(`The report lacks the changes of ${run}, which was removed.`),
  );
  if (!pair) return undefined;
  const snapshots = await readSnapshots(host, id);
  const files = await snapshots.diff(pair.before, pair.after);
  const moves = (await snapshots.changedFiles(pair.before, pair.after)).filter(({ movedFrom }) => movedFrom);
  const moved = moves.map(({ movedFrom: from = "", path: to }) => ({ from, to }));
  const onlyMoved = new Set(
    moves.flatMap(({ movedFrom, path, before, after }) => (isDeepStrictEqual(before, after) ? [movedFrom, path] : [])),
  );
  const edited = files.filter(({ path }) => !onlyMoved.has(path));
  const shown: string[] = [];
  for (const { path } of edited)
    if (shown.length < MOST_FILES && (await isReadable(snapshots, pair, path))) shown.push(path);
  const { patch } = await shownPatch(snapshots, pair, host.redact, shown);
  return files.length > 0 ? { files, moved, patch, leftOut: edited.length - shown.length } : undefined;
}

/** All that a run and its lineage have changed. An imported run has no snapshots, and one of the first release no such record. */
export async function reportChange(
  session: Session,
  id: string,
): Promise<{ change?: ReportedChange; damaged?: string }> {
  const { value: change, damaged } = await orDamage(
    readChange(session, id).catch(ignoring("imported-run", "unsupported-command")),
  );
  return { ...(change && { change }), ...(damaged && { damaged }) };
}
