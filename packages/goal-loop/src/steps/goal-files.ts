import { createHash } from "node:crypto";
import { type Attempt, FileGuard, type Policy, pathsBetween, protectionSchema } from "@dogged/core";
import { z } from "zod";
import type { Files } from "../machine/events.js";
import { workSnapshots } from "./work-snapshots.js";

const startSchema = z.object({ artifacts: z.string().optional() });

/** Where a step of a goal works, and what it must leave alone. Stored inputs have it under the key `site`. */
export const goalContextSchema = z.object({
  /** The workspace, or the goal's worktree. */
  cwd: z.string(),
  readOnly: z.boolean(),
  protection: protectionSchema,
  /** Relative to `cwd`, if it lies there: changing it alone is no progress. */
  progressPath: z.string().optional(),
  /** The files before any work. */
  base: z.string().optional(),
  /** The files as the last step left them, and the tests and manifests that the goal itself made. */
  tree: z.string().optional(),
  made: z.array(z.string()),
});
export type GoalContext = z.infer<typeof goalContextSchema>;

/** The guard around one step of a goal, and what its findings mean for the goal's progress. */
interface GoalFiles {
  readonly guard: FileGuard;
  /** Call it right before the step's first process starts. A read-only goal's work is in its artifact folder. */
  open(): Promise<void>;
  close(): Promise<Files>;
}

/** `couldWrite`: in a read-only goal, nothing but the guard keeps this step from changing the project. */
export function goalFiles(attempt: Attempt, context: GoalContext, { couldWrite }: { couldWrite: boolean }): GoalFiles {
  const { cwd, readOnly, protection, progressPath: exempt, made } = context;
  const snapshots = attempt.snapshots(cwd);
  const policy: Policy = readOnly ? { readOnly: couldWrite ? "undo" : "name" } : { protection, exempt };
  const guard = new FileGuard(attempt, cwd, policy);
  const artifacts = async (): Promise<string> => (await workSnapshots(attempt, attempt.artifacts).take()).tree;

  /** Stands for a tree without the progress file. */
  async function contentOf(tree: string): Promise<string> {
    const hash = createHash("sha256");
    for (const path of await pathsBetween(snapshots, context.base ?? tree, tree)) {
      if (path === exempt) continue;
      const bytes = await snapshots.read(tree, path);
      hash.update(JSON.stringify([path, bytes?.length])).update(bytes ?? "");
    }
    return hash.digest("hex");
  }

  /** What the goal made and the user has changed since: it is the user's now. */
  async function findAdopted(): Promise<string[]> {
    if (readOnly || context.tree === undefined || made.length === 0) return [];
    const start = (await guard.start()) ?? (await snapshots.take()).tree;
    const touched = new Set(await pathsBetween(snapshots, context.tree, start));
    return made.filter((path) => touched.has(path));
  }

  async function open(): Promise<void> {
    if (readOnly) await attempt.note("start", { artifacts: await artifacts() }, { withNextCall: true });
  }

  async function close(): Promise<Files> {
    const adopted = await findAdopted();
    const own = new Set(made.filter((path) => !adopted.includes(path)));
    const guarded = await guard.close({ own, base: context.base, answersItself: true });
    const { undone, patch, notUndone } = guarded ?? {};
    const repairs = { ...(undone?.size && { undone: [...undone].sort(), patch }), ...(notUndone && { notUndone }) };
    if (readOnly) {
      const after = await artifacts();
      const before = (await attempt.recall("start", startSchema))?.artifacts ?? after;
      return { before, after, changed: after !== before, ...repairs };
    }
    const before = guarded?.before ?? (await snapshots.take()).tree;
    const after = guarded?.after ?? before;
    const content = exempt && { before: await contentOf(before), after: await contentOf(after) };
    return {
      before,
      after,
      changed: content ? content.before !== content.after : after !== before,
      ...(content && { content }),
      ...repairs,
      ...(guarded?.made.length && { made: guarded.made }),
      ...(adopted.length > 0 && { adopted }),
    };
  }

  return { guard, open, close };
}
