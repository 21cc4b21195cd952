// What the service hands to a process of its own, which opens the project. So no project's plugin or config is loaded
// into the service, where it could hang it, end it or go stale.
import { z } from "zod";

export const jobSchema = z.strictObject({
  project: z.object({ root: z.string(), mainRoot: z.string(), home: z.string(), directory: z.string() }),
  /** One of these two. */
  run: z.object({ id: z.string(), epoch: z.number(), variables: z.array(z.string()) }).optional(),
  schedule: z.string().optional(),
  now: z.number(),
  /** Why the job has failed again and again. All that is left is to say so. */
  trouble: z.object({ code: z.string(), message: z.string(), hint: z.string() }).optional(),
});
export type Job = z.infer<typeof jobSchema>;

export const tendedSchema = z.object({
  /** For the log. */
  lines: z.array(z.string()),
  /** It is to be done again after a while, or at the time `until`. */
  isWaiting: z.boolean().optional(),
  until: z.number().optional(),
  /** The run is not to be looked at again until it has had another runner. The text says why, if that is news. */
  leftAlone: z.string().optional(),
});
export type Tended = z.infer<typeof tendedSchema>;
