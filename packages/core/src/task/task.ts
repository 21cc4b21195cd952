import { changeSchema } from "@dogged/workspace";
import { z } from "zod";
import { agentChoiceSchema, agentOutcomeSchema } from "../contracts/driver.js";
import { commandResultSchema } from "../contracts/executor.js";
import type { Defaults } from "../contracts/host.js";
import { usageSchema } from "../contracts/usage.js";
import { conflictSchema } from "../worktree/merge-step.js";

/** Runs `work` when no other work in the workspace is in its way. */
export type WorkspaceLock = <Value>(use: "read" | "exclusive", work: () => Promise<Value>) => Promise<Value>;

/** Runs `merge` when no other work is in its way. */
export type MergeLock = <Result>(merge: () => Promise<Result>) => Promise<Result>;
export type { MergeLock as MergeGate };

/** What agent and command tasks have in common. */
export interface Task {
  /** Names the task for all time. Its other steps have this id, `~` and a name. */
  readonly step: string;
  readonly label?: string | undefined;
  /** For each attempt. Default: the run's turn timeout for an agent, and its check timeout for a command. */
  readonly timeoutMs?: number | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Default: the run's. */
  readonly maxFailures?: number | undefined;
  /** Path-set patterns. A change to any other path fails the task. */
  readonly writes?: readonly string[] | undefined;
  /** Whether to record what changed. Default: for an agent. `writes`, `isolate` and protection always do. */
  readonly snapshot?: boolean | undefined;
  /** Work in a worktree made from the workspace as it is now, and merge the changes back. Fields override the defaults. */
  readonly isolate?: boolean | Defaults["worktree"];
  /** Keeps other work out of the way while the worktree is made, and while it is merged. */
  readonly workspaceLock?: WorkspaceLock | undefined;
  /** The same, for the merge alone. */
  readonly mergeLock?: MergeLock | undefined;
  /** The same as `mergeLock`. */
  readonly mergeGate?: MergeLock | undefined;
  /** After a merge conflict: a person has said that the workspace's files are right as they are. */
  readonly settled?: boolean | undefined;
  /** For a command: the files that decide its result. It runs again before an approval if one of them has changed. */
  readonly reads?: readonly string[] | undefined;
  /** For a command: it acts outside the files, so it never runs again unasked. */
  readonly external?: boolean | undefined;
  /** With `false`, its answer is not copied to the artifact folder. It is still in the result and the logs. */
  readonly copiesAnswer?: boolean | undefined;
  /** Cancels this task alone, for good. */
  readonly signal?: AbortSignal | undefined;
}

export const taskFailureSchema = z.object({
  /** After `budget`, `merge-conflict` and `child-waits` the same task can carry on. Every other failure is final. */
  category: z.enum([
    ...agentOutcomeSchema.exclude(["ok"]).options,
    "command-failed",
    "check-failed",
    "merged-files-fail",
    "outside-writes",
    "setup-failed",
    "merge-conflict",
    "budget",
    "child-waits",
  ]),
  /** Without secrets. Its first line stands alone. */
  message: z.string(),
  hint: z.string(),
  stopReason: z.string().optional(),
  toolCalls: z.record(z.string(), z.number()).optional(),
  stderr: z.string().optional(),
  /** The task used up its attempts, and a dead letter was recorded. */
  deadLetter: z.boolean().optional(),
});
export type TaskFailure = z.infer<typeof taskFailureSchema>;

/** Absolute paths in the run's artifact folder. Secrets are masked in these files. */
export const taskFilesSchema = z.object({
  prompt: z.string().optional(),
  answer: z.string().optional(),
  patch: z.string().optional(),
});
export type TaskFiles = z.infer<typeof taskFilesSchema>;

export const taskResultSchema = z.object({
  ok: z.boolean(),
  /** The agent's answer or the command's stdout, without its final newline. Nothing in it is masked. */
  text: z.string(),
  structured: z.unknown().optional(),
  /** Summed over the attempts, as is `durationMs`. */
  usage: usageSchema,
  /** Those that ran to an end. One that a pause, a budget or a held agent cut short is not counted. */
  attempts: z.number(),
  durationMs: z.number(),
  failure: taskFailureSchema.optional(),
  /** Who made the last attempt: the profile's agent or one of its fallbacks. */
  agent: agentChoiceSchema.optional(),
  /** How a command ended, with the useful part of each stream. `truncated`: `text` is not all of stdout. */
  command: commandResultSchema.extend({ truncated: z.boolean() }).optional(),
  /** The workspace around the work; for an isolated task, around its merge. Absent if no snapshot was taken of it. */
  before: z.string().optional(),
  after: z.string().optional(),
  /** What the work changed, in the workspace or in its worktree. Edits made between its attempts are left out. */
  changes: z.array(changeSchema),
  outside: z.array(z.string()),
  /** The protected files that it changed, and that were put back. */
  undone: z.array(z.string()).optional(),
  conflicts: z.array(conflictSchema),
  /** A worktree that was kept, as it holds work that is not merged or could not be removed. */
  worktree: z.string().optional(),
  files: taskFilesSchema,
  /** The position in the journal of the task's last result; 0 if it has none. The same on every replay. */
  finishedAt: z.number(),
});
export type TaskResult = z.infer<typeof taskResultSchema>;
