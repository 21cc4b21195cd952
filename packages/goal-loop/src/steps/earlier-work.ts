import { pathsBetween, type StepType } from "@dogged/core";
import { z } from "zod";
import { type Files, filesSchema } from "../machine/events.js";

const inputSchema = z.object({
  directory: z.string(),
  /** The files that differ between the two become as they are in `to`. */
  from: z.string(),
  to: z.string(),
  /** The change counts as the goal's own. */
  isWork: z.boolean(),
});

/** Takes work that was done before the goal out of the files for the first checks, or puts it back. */
export const earlierWorkStep: StepType<z.infer<typeof inputSchema>, Files> = {
  name: "goal-earlier-work",
  input: inputSchema,
  result: filesSchema,
  async run({ directory, from, to, isWork }, attempt): Promise<Files> {
    const snapshots = attempt.snapshots(directory);
    const before = await attempt.once("before", z.string(), async () => (await snapshots.take()).tree);
    await attempt.assertOwner();
    const paths = await pathsBetween(snapshots, from, to);
    const { after } = await snapshots.restore(to, { paths });
    if (isWork) await attempt.report({ root: snapshots.root, before, after });
    return { before, after, changed: before !== after, made: paths };
  },
};

const adoptionSchema = z.object({ directory: z.string(), before: z.string(), after: z.string() });

/**
 * Makes the work between two snapshots count as the goal's own, and changes no file. `before` of its result is the
 * present files without that work. A file in which a person's later edit overlaps the work counts as theirs.
 */
export const adoptWorkStep: StepType<z.infer<typeof adoptionSchema>, Files> = {
  name: "goal-adopt-work",
  input: adoptionSchema,
  result: filesSchema,
  async run({ directory, ...work }, attempt): Promise<Files> {
    const snapshots = attempt.snapshots(directory);
    const after = await attempt.once("now", z.string(), async () => (await snapshots.take()).tree);
    const undoing = { before: work.after, after: work.before };
    const { after: before } = await snapshots.compose([undoing, { before: work.after, after }]);
    await attempt.report({ root: snapshots.root, before, after });
    const made = (await snapshots.diff(before, after)).flatMap(({ path, kind }) => (kind === "added" ? [path] : []));
    return { before, after, changed: before !== after, made };
  },
};
