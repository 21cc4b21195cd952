import { protectionSchema } from "@dogged/core";
import { z } from "zod";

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
