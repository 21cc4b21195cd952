import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "./failures.js";
import { tryParseJson } from "./json.js";
import { consultPresence, hasLivingFamily, livenessOf } from "./presence.js";
import { stemOf } from "./presence-files.js";
import type { ProcessIdentity } from "./process-identity.js";

const holdsIdentity = (name: string): boolean => /\.(?:beat|dead)$/.test(name);

/**
 * Removes what dead processes have left in `directory`. Those files may be the only proof of a death, so they stay for
 * the processes that `stillNamed` gives. It is asked after the dead are known, and only if there are any.
 */
export async function sweepPresence(
  directory: string,
  stillNamed: () => Promise<readonly ProcessIdentity[]>,
): Promise<void> {
  consultPresence(directory);
  const names = (await unlessMissing(readdir(directory))) ?? [];
  const dead = new Set<string>();
  for (const name of names.filter(holdsIdentity)) {
    const text = (await unlessMissing(readFile(join(directory, name), "utf8"))) ?? "";
    const identity: ProcessIdentity = Object(tryParseJson(text));
    // The name is a digest of the identity, so a torn file does not match it.
    const stem = stemOf(identity);
    if (name.startsWith(`${stem}.`) && livenessOf(identity) === "dead" && !hasLivingFamily(identity)) dead.add(stem);
  }
  if (dead.size === 0) return;
  for (const identity of await stillNamed()) dead.delete(stemOf(identity));
  const spent = names.filter((name) => dead.has(name.slice(0, name.indexOf("."))));
  // The identities go last, so that a sweep which is cut off can be done again.
  for (const name of [...spent.filter((name) => !holdsIdentity(name)), ...spent.filter(holdsIdentity)])
    await rm(join(directory, name), { force: true });
}
