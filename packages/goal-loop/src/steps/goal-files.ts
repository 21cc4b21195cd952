import { createHash } from "node:crypto";
import { type Attempt, FileGuard, type Guarded, pathsBetween, type Witness } from "@dogged/core";
import type { Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { Files } from "../machine/events.js";
import type { GoalContext } from "./context.js";
import { workSnapshots } from "./work-snapshots.js";

const startSchema = z.object({ artifacts: z.string().optional() });

/** The guard around one step of a goal, and what its findings mean for the goal's progress. */
export class GoalFiles {
  private readonly attempt: Attempt;
  private readonly context: GoalContext;
  private readonly guard: FileGuard;
  private readonly snapshots: Snapshots;

  /** `couldWrite`: in a read-only goal, nothing but the guard keeps this step from changing the project. */
  constructor(attempt: Attempt, context: GoalContext, { couldWrite }: { readonly couldWrite: boolean }) {
    const { cwd, readOnly, protection, progressPath: exempt } = context;
    this.attempt = attempt;
    this.context = context;
    this.snapshots = attempt.snapshots(cwd);
    this.guard = new FileGuard(
      attempt,
      cwd,
      readOnly ? { readOnly: couldWrite ? "undo" : "name" } : { protection, exempt },
    );
  }

  get witness(): Witness {
    return this.guard.witness;
  }

  async hasBegun(): Promise<boolean> {
    return (await this.guard.start()) !== undefined;
  }

  /** Call it right before the step's first process starts. A read-only goal's work is in its artifact folder. */
  readonly open = async (): Promise<void> => {
    if (this.context.readOnly)
      await this.attempt.note("start", { artifacts: await this.artifacts() }, { withNextCall: true });
  };

  async close(): Promise<Files> {
    const { attempt, context, snapshots } = this;
    const adopted = await this.adopted();
    const own = new Set(context.made.filter((path) => !adopted.includes(path)));
    const guarded = await this.guard.close({ own, answersItself: true });
    if (context.readOnly) {
      const after = await this.artifacts();
      const before = (await attempt.recall("start", startSchema))?.artifacts ?? after;
      return { before, after, changed: after !== before, ...repairsOf(guarded) };
    }
    const before = guarded?.before ?? (await snapshots.take()).tree;
    const after = guarded?.after ?? before;
    const content = context.progressPath && {
      before: await this.contentOf(before),
      after: await this.contentOf(after),
    };
    return {
      before,
      after,
      changed: content ? content.before !== content.after : after !== before,
      ...(content && { content }),
      ...repairsOf(guarded),
      ...(guarded?.made.length && { made: guarded.made }),
      ...(adopted.length > 0 && { adopted }),
    };
  }

  private async artifacts(): Promise<string> {
    return (await workSnapshots(this.attempt, this.attempt.artifacts).take()).tree;
  }

  /** Stands for a tree without the progress file. */
  private async contentOf(tree: string): Promise<string> {
    const { base = tree, progressPath } = this.context;
    const hash = createHash("sha256");
    for (const path of await pathsBetween(this.snapshots, base, tree)) {
      if (path === progressPath) continue;
      const bytes = await this.snapshots.read(tree, path);
      hash.update(JSON.stringify([path, bytes?.length])).update(bytes ?? "");
    }
    return hash.digest("hex");
  }

  /** What the goal made and the user has changed since: it is the user's now. */
  private async adopted(): Promise<string[]> {
    const { tree, made, readOnly } = this.context;
    if (readOnly || tree === undefined || made.length === 0) return [];
    const start = (await this.guard.start()) ?? (await this.snapshots.take()).tree;
    const touched = new Set(await pathsBetween(this.snapshots, tree, start));
    return made.filter((path) => touched.has(path));
  }
}

function repairsOf(guarded: Guarded | undefined): Pick<Files, "undone" | "patch" | "notUndone"> {
  const { undone, patch, notUndone } = guarded ?? {};
  return { ...(undone?.size && { undone: [...undone].sort(), patch }), ...(notUndone && { notUndone }) };
}
