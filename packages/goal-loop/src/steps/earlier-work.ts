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
