import { pathsBetween, readSnapshots, type StepType } from "@dogged/core";
import { pathSet } from "@dogged/path-set";
import { z } from "zod";

const paths = z.array(z.string());

/** The names of a rerun's own steps. */
export const BEGIN_STEP = "~rerun";
export const REUSE_STEP = "reuse";

/** The files that a plan was made for. `rulesOf` is the run under whose ignore rules the snapshot was taken. */
const plannedFiles = z.object({ tree: z.string(), rulesOf: z.string() });
export type PlannedFiles = z.infer<typeof plannedFiles>;

const beginInput = z.object({
  files: plannedFiles,
  acceptDrift: paths,
  /** No path is in two of them. */
  undo: z.array(z.object({ tree: z.string(), paths })),
});

export const beginResult = z.object({
  /** What has changed since the plan was made. If anything has, no file was touched. */
  changed: paths,
  /** The workspace afterwards, under the new run's own ignore rules. */
  start: z.string().optional(),
  /** Paths that were to be rolled back, and that were edited by hand meanwhile. */
  spared: paths,
});

/** Makes sure that the files are those that the plan was made for, and rolls back. It can be cut off anywhere. */
export const beginStep: StepType<z.infer<typeof beginInput>, z.infer<typeof beginResult>> = {
  name: "rerun-begin",
  input: beginInput,
  result: beginResult,
  async run({ files, acceptDrift, undo }, attempt): Promise<z.infer<typeof beginResult>> {
    const snapshots = await readSnapshots(attempt.host, files.rulesOf);
    const { tree } = await snapshots.take();
    const edited = new Set(await pathsBetween(snapshots, files.tree, tree));
    for (const target of edited.size > 0 ? undo : []) {
      const differing = new Set(await pathsBetween(snapshots, target.tree, tree));
      for (const path of target.paths) if (!differing.has(path)) edited.delete(path);
    }
    const accepted = pathSet(acceptDrift);
    const changed = [...edited].filter((path) => !accepted.has(path));
    if (changed.length > 0) return { changed, spared: [] };
    for (const target of undo) {
      await attempt.assertOwner();
      await snapshots.restore(target.tree, { paths: target.paths.filter((path) => !edited.has(path)), expected: tree });
    }
    return { changed, spared: [...edited], start: (await attempt.snapshots().take()).tree };
  },
};

const reuseInput = z.object({
  /** The earlier work. */
  before: z.string(),
  after: z.string(),
  changed: paths,
  reads: paths,
  /** The files that the node writes, and that this run has changed so far. */
  touched: paths,
});

export const reuseResult = z.object({
  reused: z.boolean(),
  /** The workspace around this step, and the earlier changes that it made again. */
  before: z.string(),
  after: z.string(),
  restored: paths,
});

/**
 * Decides whether a node would find the files that it found before, and if so brings back those of its changes that
 * this run has undone. Its other changes are still in place, or were amended by hand, and are left alone.
 */
export const reuseStep: StepType<z.infer<typeof reuseInput>, z.infer<typeof reuseResult>> = {
  name: "rerun-reuse",
  input: reuseInput,
  result: reuseResult,
  async run(input, attempt): Promise<z.infer<typeof reuseResult>> {
    const snapshots = attempt.snapshots();
    const before = await attempt.once("found", z.string(), async () => (await snapshots.take()).tree);
    const declined = { reused: false, before, after: before, restored: [] };
    if (!(await snapshots.has(input.before)) || !(await snapshots.has(input.after))) return declined;
    const [own, touched] = [new Set(input.changed), new Set(input.touched)];
    const reads = pathSet(input.reads);
    const matters = (path: string): boolean => touched.has(path) || (reads.has(path) && !own.has(path));
    if ((await pathsBetween(snapshots, input.before, before)).some(matters)) return declined;
    const undone = input.changed.filter((path) => touched.has(path));
    if (undone.length === 0) return { ...declined, reused: true };
    // After a crash, a file that is no longer as it was found is done already, or was edited by hand.
    const since = new Set(await pathsBetween(snapshots, before, (await snapshots.take()).tree));
    await attempt.assertOwner();
    const { after } = await snapshots.restore(input.after, { paths: undone.filter((path) => !since.has(path)) });
    const amended = new Set(since.size > 0 ? await pathsBetween(snapshots, input.after, after) : []);
    const restored = undone.filter((path) => !amended.has(path));
    const asFound = restored.map((path) => [path, { tree: before }] as const);
    const start = await snapshots.edit(after, asFound);
    if (start !== after) await attempt.report({ root: snapshots.root, before: start, after });
    return { reused: true, before, after, restored };
  },
};
