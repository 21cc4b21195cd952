import { lstatSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "@dogged/errors";
import type { Snapshots } from "@dogged/workspace";
import { z } from "zod";
import { repairManifest } from "../protection/manifests.js";
import { guardingOf } from "../protection/protection.js";
import type { Site } from "./site.js";

/** What a step did to protected files. */
export const breachSchema = z.object({
  /** The files as the step left them. */
  tree: z.string(),
  /** To be put back whole. */
  whole: z.array(z.string()),
  /** Manifests of which only a part is put back, with the text that they are to have. */
  parts: z.array(z.object({ path: z.string(), text: z.string() })),
  /** New tests and manifests, which are no breach. */
  made: z.array(z.string()),
});
export type Breach = z.infer<typeof breachSchema>;

export interface Scene {
  readonly snapshots: Snapshots;
  readonly site: Site;
  readonly from: string;
  readonly to: string;
  /** What the goal made in earlier steps, and may change. */
  readonly own: ReadonlySet<string>;
  /** A file that was touched after this time is the user's work. */
  readonly usersAfter: number | undefined;
}

function touchedAfter(path: string, time: number): boolean {
  try {
    return lstatSync(path).ctimeMs > time + 1;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return false;
    throw error;
  }
}

export async function findBreach({ snapshots, site, from, to, own, usersAfter }: Scene): Promise<Breach> {
  const breach: Breach = { tree: to, whole: [], parts: [], made: [] };
  const guarding = guardingOf(site.protection);
  for (const { path, kind } of await snapshots.diff(from, to)) {
    const how = site.readOnly ? "whole" : guarding(path);
    if (!how || path === site.progressPath) continue;
    if (usersAfter !== undefined && touchedAfter(join(site.cwd, path), usersAfter)) continue;
    const isOwn = how !== "whole" && (kind === "added" || own.has(path));
    if (isOwn && !own.has(path)) breach.made.push(path);
    if (how !== "part") {
      if (!isOwn) breach.whole.push(path);
      continue;
    }
    const [before, after] = [await snapshots.read(from, path), await snapshots.read(to, path)].map((b) =>
      b?.toString(),
    );
    const text = repairManifest(path, before, after, site.protection.packageScripts && !isOwn);
    if (text === after) continue;
    if (text === before || text === undefined) breach.whole.push(path);
    else breach.parts.push({ path, text });
  }
  return breach;
}
