import { listed } from "@dogged/text";
import { changeSchema, type Snapshots } from "@dogged/workspace";
import { z } from "zod";
import type { Attempt, StepType } from "../contracts/step-type.js";

export const rewoundSchema = z.object({ before: z.string(), after: z.string(), changes: z.array(changeSchema) });
export type Rewound = z.infer<typeof rewoundSchema>;

const WHY_KEPT = {
  changed: "they were saved meanwhile",
  oversized: "a file of over 100 MiB is watched, but not stored",
  ignored: "they were ignored at that time",
} as const;

/** The work of a step that puts the files back as they were at `tree`. Restoring `before` undoes it. */
export async function rewindFiles(snapshots: Snapshots, tree: string, attempt: Attempt): Promise<Rewound> {
  const now = (await snapshots.take()).tree;
  // A rewind that a crash cut short is not finished behind the user's back.
  if (attempt.signal.aborted) return { before: now, after: now, changes: [] };
  await attempt.assertOwner();
  const { before, after, changes, kept = [] } = await snapshots.restore(tree);
  for (const [reason, why] of Object.entries(WHY_KEPT)) {
    const paths = kept.filter((file) => file.reason === reason).map(({ path }) => path);
    if (paths.length > 0) attempt.host.warn(`These files stay as they are, as ${why}: ${listed(paths)}.`);
  }
  await attempt.report({ root: snapshots.root, before, after });
  return { before, after, changes };
}

export const rewindStep: StepType<{ tree: string }, Rewound> = {
  name: "rewind",
  input: z.object({ tree: z.string() }),
  result: rewoundSchema,
  run: ({ tree }, attempt) => rewindFiles(attempt.snapshots(), tree, attempt),
};
