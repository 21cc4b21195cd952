import { verifierOptionsSchema } from "@dogged/verifier/schema";
import { z } from "zod";

/** Checks that have passed on one tree, with all that it takes to run them on another. It may hold hidden checks. */
export const verifiedSchema = verifierOptionsSchema.omit({ requireNewTest: true }).extend({
  /** The step whose work they judged, and the run whose id and artifact folder they are given. */
  step: z.string(),
  run: z.string(),
  /** The workspace or a worktree, and the folder where they run, relative to that. */
  root: z.string(),
  directory: z.string().optional(),
  tree: z.string(),
  /** When they passed, in milliseconds since the epoch. */
  at: z.number(),
  checks: z.array(z.string()),
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number().optional(),
  setup: z.string().optional(),
  /** Present for a plain command, which is the one check. It runs as it is written, and its exit code decides. */
  command: z
    .object({
      /** As its author wrote it, where that is not the text that runs. */
      text: z.string().optional(),
      /** It plainly only judges. Any other is here because it declares `reads`. */
      isCheck: z.boolean(),
      /** Only a change to these files can change its result. */
      reads: z.array(z.string()).optional(),
      /** It has failed, and the run knows that. So its earlier passes no longer count. */
      failed: z.boolean().optional(),
    })
    .optional(),
  /** The first of the tests that the work took from red to green, and of those that it added. */
  fixedTests: z.array(z.string()).optional(),
  newTests: z.array(z.string()).optional(),
  /** A merge has brought the work here. */
  merged: z.boolean().optional(),
});
export type Verified = z.infer<typeof verifiedSchema>;
