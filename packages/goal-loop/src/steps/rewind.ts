import type { StepType } from "@dogged/core";
import { changeSchema } from "@dogged/workspace";
import { z } from "zod";
import { workSnapshots } from "./work-snapshots.js";

const inputSchema = z.object({ directory: z.string(), tree: z.string() });
const resultSchema = z.object({ before: z.string(), after: z.string(), changes: z.array(changeSchema) });

/** Puts the files back as they were at `tree`. Restoring `before` undoes it. */
export const rewindStep: StepType<z.infer<typeof inputSchema>, z.infer<typeof resultSchema>> = {
  name: "goal-rewind",
  input: inputSchema,
  result: resultSchema,
  async run({ directory, tree }, attempt): Promise<z.infer<typeof resultSchema>> {
    const snapshots = workSnapshots(attempt, directory);
    const now = (await snapshots.take()).tree;
    // A rewind that a crash cut short is not finished behind the user's back.
    if (attempt.signal.aborted) return { before: now, after: now, changes: [] };
    await attempt.assertOwner();
    return snapshots.restore(tree);
  },
};
