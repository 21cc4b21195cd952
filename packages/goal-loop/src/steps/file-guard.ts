import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type Attempt, fileNameFor, hadWriter } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { makeDirectory, writeDurably } from "@dogged/system";
import { type Change, headMarkSchema, markHead, replacedByCheckout, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { Files } from "../machine/events.js";
import { listPaths } from "../machine/wording.js";
import { repairManifest } from "../protection/manifests.js";
import { guardingOf } from "../protection/protection.js";
import type { Site } from "./site.js";

const startSchema = z.object({
  tree: z.string(),
  /** In a read-only goal, where the work is. */
  artifacts: z.string().optional(),
  head: headMarkSchema.optional(),
});
type Start = z.infer<typeof startSchema>;

const breachSchema = z.object({
  tree: z.string(),
  /** To be put back whole. */
  whole: z.array(z.string()),
  /** Manifests of which only a part is put back. */
  parts: z.array(z.string()),
  made: z.array(z.string()),
});
type Breach = z.infer<typeof breachSchema>;

export interface GuardOptions {
  /** False where nothing of ours can have changed a read-only goal's workspace. */
  readonly watchWorkspace: boolean;
}

/** Snapshots the files around one step, and undoes what it did to protected ones. Safe to repeat after a crash. */
export class FileGuard {
  private readonly attempt: Attempt;
  private readonly site: Site;
  private readonly snapshots: Snapshots;
  private readonly watches: boolean;

  constructor(attempt: Attempt, site: Site, { watchWorkspace }: GuardOptions) {
    this.attempt = attempt;
    this.site = site;
    this.snapshots = attempt.snapshots(site.cwd);
    this.watches = watchWorkspace || !site.readOnly;
  }

  /** Call it right before the step's first process starts: all that changed earlier is the user's. */
  readonly open = async (): Promise<void> => {
    await this.attempt.note("start", await this.look());
  };

  async isOpen(): Promise<boolean> {
    return (await this.attempt.recall("start", startSchema)) !== undefined;
  }

  /** No process of the step ran after `endedAt`. */
  async close(endedAt: number): Promise<Files> {
    const { attempt, site, snapshots } = this;
    const start = (await attempt.recall("start", startSchema)) ?? (await this.look());
    const adopted = await this.adopted(start);
    const breach = (await attempt.recall("breach", breachSchema)) ?? (await this.findBreach(start, adopted, endedAt));
    const repair = breach.whole.length + breach.parts.length > 0 ? await this.repair(start, breach) : undefined;
    const tree = repair ? (await snapshots.take()).tree : breach.tree;
    if (start.artifacts !== undefined) {
      const after = (await attempt.snapshots(attempt.artifacts).take()).tree;
      return { before: start.artifacts, after, changed: after !== start.artifacts, ...repair };
    }
    const onlyNotes =
      site.progressPath !== undefined &&
      (await snapshots.diff(start.tree, tree)).every(({ path }) => path === site.progressPath);
    return {
      before: start.tree,
      after: tree,
      changed: tree !== start.tree && !onlyNotes,
      ...repair,
      ...(breach.made.length > 0 && { made: breach.made }),
      ...(adopted.length > 0 && { adopted }),
    };
  }

  private async look(): Promise<Start> {
    const { attempt, site } = this;
    const tree = this.watches ? (await this.snapshots.take()).tree : "";
    const artifacts = site.readOnly ? (await attempt.snapshots(attempt.artifacts).take()).tree : undefined;
    return { tree, artifacts, head: await markHead(site.cwd) };
  }

  /** What the goal made and the user has changed since: it is the user's now. */
  private async adopted(start: Start): Promise<string[]> {
    const { tree, made, readOnly } = this.site;
    if (readOnly || tree === undefined || tree === start.tree || made.length === 0) return [];
    const touched = new Set((await this.snapshots.diff(tree, start.tree)).map(({ path }) => path));
    return made.filter((path) => touched.has(path));
  }

  private async findBreach(start: Start, adopted: readonly string[], endedAt: number): Promise<Breach> {
    const { attempt, site, snapshots } = this;
    const breach: Breach = { tree: this.watches ? (await snapshots.take()).tree : "", whole: [], parts: [], made: [] };
    if (breach.tree === start.tree) return breach;
    // Beside a writer, nobody can tell whose change it was.
    if (site.readOnly && (await hadWriter(attempt.host, site.cwd, attempt.startedAt))) return breach;
    const guarding = guardingOf(site.protection);
    const own = new Set(site.made);
    for (const path of adopted) own.delete(path);
    for (const change of await snapshots.diff(start.tree, breach.tree)) {
      const { path, kind } = change;
      const how = site.readOnly ? "whole" : guarding(path);
      if (!how || path === site.progressPath || (how !== "whole" && own.has(path))) continue;
      if (this.changedAfter(change, endedAt)) continue;
      if (how !== "whole" && kind === "added") breach.made.push(path);
      else if (how !== "part") breach.whole.push(path);
      else if (kind === "deleted" ? await this.hadGuardedPart(start, path) : await this.repaired(start, breach, path)) {
        breach[kind === "deleted" ? "whole" : "parts"].push(path);
      }
    }
    if (breach.whole.length + breach.parts.length > 0) await attempt.note("breach", breach);
    return breach;
  }

  /** After a crash, the step is closed long after it ended, and the user may have edited files in between. */
  private changedAfter({ path }: Change, endedAt: number): boolean {
    if (!this.attempt.resumed) return false;
    try {
      return lstatSync(join(this.site.cwd, path)).ctimeMs > endedAt + 1;
    } catch (error) {
      if (hasCode(error, "ENOENT", "ENOTDIR")) return false;
      throw error;
    }
  }

  private async hadGuardedPart(start: Start, path: string): Promise<boolean> {
    const before = String(await this.snapshots.read(start.tree, path));
    const empty = path.endsWith(".json") ? "{}" : "";
    return repairManifest(path, before, empty, this.site.protection.packageScripts) !== empty;
  }

  /** A manifest with its protected part put back; `undefined` if that part is unchanged. */
  private async repaired(start: Start, breach: Breach, path: string): Promise<string | undefined> {
    const before = String(await this.snapshots.read(start.tree, path));
    const after = String(await this.snapshots.read(breach.tree, path));
    const text = repairManifest(path, before, after, this.site.protection.packageScripts);
    return text === after ? undefined : text;
  }

  private async repair(start: Start, breach: Breach): Promise<Pick<Files, "undone" | "patch" | "notUndone">> {
    const { attempt, site, snapshots } = this;
    const paths = [...breach.whole, ...breach.parts].sort();
    const replaced = await replacedByCheckout(site.cwd, start.head, paths);
    if (replaced.length > 0) {
      const message = `A checkout or pull during ${attempt.step} replaced ${listPaths(replaced)}. Nothing was undone.`;
      return site.readOnly ? {} : { notUndone: { reason: "checkout", message } };
    }
    // Outside the artifact folder, where it would count as a read-only goal's progress.
    const folder = join(attempt.artifacts, "..", "undone");
    const patch = join(folder, `${fileNameFor(attempt.step)}.${attempt.attempt}.patch`);
    await makeDirectory(folder);
    await writeDurably(patch, await snapshots.patch(start.tree, breach.tree, { paths }));
    await attempt.assertOwner();
    try {
      if (breach.whole.length > 0) await snapshots.restore(start.tree, { paths: breach.whole });
      for (const path of breach.parts) await snapshots.write(path, (await this.repaired(start, breach, path)) ?? "");
    } catch (error) {
      if (!hasCode(error, "path-blocked")) throw error;
      const message = `Protected files were changed (${listPaths(paths)}) and cannot be put back: ${messageOf(error)}`;
      return { patch, notUndone: { reason: "blocked", message } };
    }
    return { undone: paths, patch };
  }
}
