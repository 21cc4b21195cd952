import { z } from "zod";

export const MAX_TASKS: number = 10_000;
export const MAX_BYTES: number = 16 * 1024 * 1024;

/** An id goes into variables, trailers and messages: one short line, with no control character or space at its ends. */
export const taskIdSchema = z
  .string()
  .min(1)
  .max(200)
  .refine((id) => id === id.trim() && !/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(id), "must be one line of visible text");

/** One piece of work. Only `id` and `title` must be given. */
export const taskSchema = z.object({
  id: taskIdSchema,
  title: z.string(),
  /** Its details, as written. */
  text: z.string().default(""),
  criteria: z.array(z.string()).default([]),
  /** Shell commands. */
  checks: z.array(z.string()).default([]),
  /** Ids of tasks, never of groups. An order that the format implies names only the nearest predecessors. */
  needs: z.array(z.string()).default([]),
  /** `skipped`: deferred, cancelled or deleted. */
  state: z.enum(["open", "done", "skipped"]).default("open"),
  optional: z.boolean().default(false),
  /** The headings and parents above it, outermost first. */
  section: z.array(z.string()).default([]),
  /** The prose of those headings and parents, shortened. */
  context: z.string().default(""),
  /** Counted from 1. It is 0 for a task that comes from no file. */
  line: z.number().int().nonnegative().default(0),
  /** The list says that this task writes tests which are meant to fail until a later task. */
  expectsFailingTests: z.boolean().default(false),
});
export type ListedTask = z.infer<typeof taskSchema>;

export interface TaskList {
  /** `markdown`, `spec-kit`, `kiro`, `openspec`, `prd`, `task-master`, `beads`, or the name of an added format. */
  format: string;
  title?: string;
  branch?: string;
  /** Without groups, in the order in which they should start: by priority, then as in the file. */
  tasks: ListedTask[];
  warnings: string[];
}
