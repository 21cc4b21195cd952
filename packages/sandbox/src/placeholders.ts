// A mount needs something to lie on, so an empty folder stands for a guarded one that does not exist. Removing it would
// lift the mount in every sandbox, so each sandbox records those that it relies on, and the last one removes them.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { withLock } from "@dogged/locks-and-leases";
import {
  currentProcess,
  ifPresent,
  livenessOf,
  type ProcessIdentity,
  tryParseJson,
  writeDurably,
} from "@dogged/system";
import { entryAt, textAt } from "./paths.js";

interface Hold {
  readonly holder: ProcessIdentity;
  readonly paths: readonly string[];
}

const LOCK = { waitMs: 120_000 };

const folderOf = (state: string): string => join(state, "placeholders");
const fileOf = (state: string, name: string): string =>
  join(folderOf(state), `${createHash("sha256").update(name).digest("hex").slice(0, 24)}.json`);

function readHolds(state: string): (Hold & { readonly file: string })[] {
  return readdirSync(folderOf(state)).flatMap((name) => {
    const file = join(folderOf(state), name);
    const hold = name.endsWith(".json") && (tryParseJson(textAt(file)) as Hold | undefined);
    return hold ? [{ ...hold, file }] : [];
  });
}

/** Makes those of `wanted` that are absent. They are on record first, so that a kill leaves none unknown. */
export async function holdPlaceholders(state: string, name: string, wanted: readonly string[]): Promise<void> {
  mkdirSync(folderOf(state), { recursive: true, mode: 0o700 });
  await withLock(
    folderOf(state),
    async () => {
      const held = new Set(readHolds(state).flatMap(({ paths }) => paths));
      const paths = wanted.filter((path) => held.has(path) || (!entryAt(path) && entryAt(dirname(path))));
      await writeDurably(fileOf(state, name), JSON.stringify({ holder: currentProcess(), paths } satisfies Hold));
      for (const path of paths) ifPresent(() => mkdirSync(path), "EEXIST", "ENOTDIR", "EACCES", "EROFS");
    },
    LOCK,
  );
}

/** Gives up the hold `name`, and those of processes that have died. A folder that somebody has filled meanwhile stays. */
export async function releasePlaceholders(state: string, name: string): Promise<void> {
  if (!entryAt(folderOf(state))) return;
  await withLock(
    folderOf(state),
    () => {
      const holds = readHolds(state);
      const over = holds.filter(({ file, holder }) => file === fileOf(state, name) || livenessOf(holder) === "dead");
      const needed = new Set(holds.flatMap((hold) => (over.includes(hold) ? [] : hold.paths)));
      for (const { file, paths } of over) {
        for (const path of paths.filter((each) => !needed.has(each)))
          ifPresent(() => rmdirSync(path), "ENOTEMPTY", "EEXIST", "ENOTDIR", "EACCES", "EROFS");
        rmSync(file);
      }
    },
    LOCK,
  );
}
