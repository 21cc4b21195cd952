import { createHash } from "node:crypto";
import { uptime } from "node:os";
import { join } from "node:path";
import { type Attempt, fileNameFor, hadWriter } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { makeDirectory, systemClock, writeDurably } from "@dogged/system";
import { headMarkSchema, markHead, replacedByCheckout, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { Files } from "../machine/events.js";
import { listPaths } from "../machine/wording.js";
import { type Breach, breachSchema, findBreach } from "./breach.js";
import type { Site } from "./site.js";
import { workSnapshots } from "./work-snapshots.js";

const startSchema = z.object({
  tree: z.string(),
  /** In a read-only goal, where the work is. */
  artifacts: z.string().optional(),
  head: headMarkSchema.optional(),
});
type Start = z.infer<typeof startSchema>;

export interface GuardOptions {
  /** False where nothing of ours can have changed a read-only goal's workspace. */
  readonly watchWorkspace: boolean;
}

const pathsOf = ({ whole, parts }: Breach): string[] => [...whole, ...parts.map(({ path }) => path)].sort();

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
    await this.attempt.note("start", await this.look(), { withNextCall: true });
  };

  async isOpen(): Promise<boolean> {
    return (await this.attempt.recall("start", startSchema)) !== undefined;
  }

  /** No process of the step ran after `endedAt`. */
  async close(endedAt: number): Promise<Files> {
    const { attempt, site, snapshots } = this;
    const start = (await attempt.recall("start", startSchema)) ?? (await this.look());
    const adopted = await this.adopted(start);
    const breach = (await attempt.recall("breach", breachSchema)) ?? (await this.inspect(start, adopted, endedAt));
    const repair = pathsOf(breach).length > 0 ? await this.repair(start, breach) : undefined;
    if (start.artifacts !== undefined) {
      const after = await this.artifactsTree();
      return { before: start.artifacts, after, changed: after !== start.artifacts, ...repair };
    }
    const after = repair ? (await snapshots.take()).tree : breach.tree;
    const content = site.progressPath && {
      before: await this.contentOf(start.tree),
      after: await this.contentOf(after),
    };
    return {
      before: start.tree,
      after,
      changed: content ? content.before !== content.after : after !== start.tree,
      ...(content && { content }),
      ...repair,
      ...(breach.made.length > 0 && { made: breach.made }),
      ...(adopted.length > 0 && { adopted }),
    };
  }

  private async look(): Promise<Start> {
    const tree = this.watches ? (await this.snapshots.take()).tree : "";
    const artifacts = this.site.readOnly ? await this.artifactsTree() : undefined;
    return { tree, artifacts, head: await markHead(this.site.cwd) };
  }

  private async artifactsTree(): Promise<string> {
    return (await workSnapshots(this.attempt, this.attempt.artifacts).take()).tree;
  }

  /** Stands for a tree without the progress file. */
  private async contentOf(tree: string): Promise<string> {
    const { base = tree, progressPath } = this.site;
    const hash = createHash("sha256");
    for (const { path } of await this.snapshots.diff(base, tree)) {
      if (path === progressPath) continue;
      const bytes = await this.snapshots.read(tree, path);
      hash.update(JSON.stringify([path, bytes?.length])).update(bytes ?? "");
    }
    return hash.digest("hex");
  }

  /** What the goal made and the user has changed since: it is the user's now. */
  private async adopted(start: Start): Promise<string[]> {
    const { tree, made, readOnly } = this.site;
    if (readOnly || tree === undefined || tree === start.tree || made.length === 0) return [];
    const touched = new Set((await this.snapshots.diff(tree, start.tree)).map(({ path }) => path));
    return made.filter((path) => touched.has(path));
  }

  private async inspect(start: Start, adopted: readonly string[], endedAt: number): Promise<Breach> {
    const { attempt, site, snapshots } = this;
    const tree = this.watches ? (await snapshots.take()).tree : "";
    // Beside a writer, nobody can tell whose change it was.
    if (tree === start.tree || (site.readOnly && (await hadWriter(attempt.host, site.cwd, attempt.startedAt)))) {
      return { tree, whole: [], parts: [], made: [] };
    }
    const own = new Set(site.made);
    for (const path of adopted) own.delete(path);
    const usersAfter = attempt.resumed ? this.lastAlive(endedAt) : undefined;
    const breach = await findBreach({ snapshots, site, from: start.tree, to: tree, own, usersAfter });
    if (pathsOf(breach).length > 0) await attempt.note("breach", breach);
    return breach;
  }

  /** After a crash the step is closed long after it ended. One that died with the machine is only now given an end. */
  private lastAlive(endedAt: number): number {
    // The work of another machine outlives this one, and is merged at `endedAt`.
    if (this.attempt.host.remote) return endedAt;
    const bootedAt = systemClock.now() - uptime() * 1000;
    return bootedAt > this.attempt.startedAt ? Math.min(bootedAt, endedAt) : endedAt;
  }

  private async repair(start: Start, breach: Breach): Promise<Pick<Files, "undone" | "patch" | "notUndone">> {
    const { attempt, site, snapshots } = this;
    const paths = pathsOf(breach);
    const replaced = await replacedByCheckout(site.cwd, start.head, paths);
    if (replaced.length > 0) {
      const message = `A checkout or pull during ${attempt.step} replaced ${listPaths(replaced)}. Nothing was undone.`;
      const others = paths.filter((path) => !replaced.includes(path));
      const also = others.length > 0 ? ` Also changed, and not by it: ${listPaths(others)}.` : "";
      return site.readOnly ? {} : { notUndone: { reason: "checkout", message: message + also } };
    }
    // Outside the artifact folder, where it would count as a read-only goal's progress.
    const folder = join(attempt.artifacts, "..", "undone");
    const patch = join(folder, `${fileNameFor(attempt.step)}.${attempt.attempt}.patch`);
    await makeDirectory(folder);
    await writeDurably(patch, await snapshots.patch(start.tree, breach.tree, { paths }));
    await attempt.assertOwner();
    try {
      if (breach.whole.length > 0) await snapshots.restore(start.tree, { paths: breach.whole });
      for (const { path, text } of breach.parts) await snapshots.write(path, text);
    } catch (error) {
      if (!hasCode(error, "path-blocked")) throw error;
      const message = `Protected files were changed (${listPaths(paths)}) and cannot be put back: ${messageOf(error)}`;
      return { patch, notUndone: { reason: "blocked", message } };
    }
    return { undone: paths, patch };
  }
}
