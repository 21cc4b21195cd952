import { z } from "zod";

/** What a step may not change. All are path-set patterns. */
export const protectionSchema = z.object({
  /** The user's own. */
  asked: z.array(z.string()),
  /** Files that the checks run. */
  scripts: z.array(z.string()),
  /** Protected even if they are new. */
  config: z.array(z.string()),
  /** Protected unless the run made them itself. */
  tests: z.array(z.string()),
  /** Whether a check goes through a package manager, which makes the `scripts` of package.json part of it. */
  packageScripts: z.boolean(),
  /** Whether the test runner's settings in manifests are protected. Default: they are. */
  manifests: z.boolean().optional(),
  /** Lifts any of the above. */
  allowed: z.array(z.string()),
});
export type Protection = z.infer<typeof protectionSchema>;
