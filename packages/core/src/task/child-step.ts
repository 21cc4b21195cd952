import { isDoggedError } from "@dogged/errors";
import { pathsBetween } from "@dogged/workspace";
import { z } from "zod";
import { commandSchema, fileReportSchema, outcomeSchema } from "../contracts/events.js";
import { allowanceOf, exhaustedBudget, type Limits, limitsSchema } from "../contracts/limits.js";
import type { RunView } from "../contracts/run-view.js";
import type { Attempt, StepSummary, StepType } from "../contracts/step-type.js";
import { NO_USAGE, usageSchema } from "../contracts/usage.js";
import { verifiedSchema } from "../contracts/verified.js";
import { readChanges } from "../history/changes.js";
import { loadRun } from "../run/read.js";
import { adoptVerified, verifiedBy } from "../verify/verified.js";

const inputSchema = z.object({
  kind: z.string(),
  /** Names the child among its parent's. A later attempt with the same name resumes it. */
  name: z.string(),
  request: z.unknown(),
  root: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
  limits: limitsSchema.optional(),
  amendments: z.record(z.string(), z.unknown()).optional(),
  /** All that a person has told it through its parent, such as `send` and `approve`, oldest first. Each applies once. */
  commands: z.array(commandSchema).readonly().optional(),
  /** The parent will not wait for a person on its behalf, so a child that needs one has failed. */
  unattended: z.boolean().optional(),
  /** Its concerns, changes and verdicts do not become the parent's. The result has them. */
  apart: z.boolean().optional(),
});
export type ChildInput = z.infer<typeof inputSchema>;

const resultSchema = outcomeSchema.extend({
  /** Absent if it was never created: it was `paused` first, or `failed` as its request was refused. */
  id: z.string().optional(),
  /** Over all its attempts. */
  usage: usageSchema,
  /** The child as `status` shows it, with its kind's own fields. */
  view: z.record(z.string(), z.unknown()),
  /** The files that its steps have changed so far, where it keeps a record of that. */
  changed: z.array(z.string()).optional(),
  /** Of a child that is kept `apart`: the checks that have passed on its work. */
  verified: z.array(verifiedSchema).optional(),
  /** And what its agent says that it did. */
  summary: z.string().optional(),
});
export type ChildResult = z.infer<typeof resultSchema>;

/** These say nothing about the child, so its step stays open for a resume. */
export const OWNERSHIP_ERRORS: readonly string[] = [
  "journal-failed",
  "run-taken-over",
  "run-busy",
  "run-exists",
  "state-unwritable",
];

/** What the child's steps did to the files is this step's doing too. */
async function adoptChanges({ id, workspace }: RunView, attempt: Attempt): Promise<string[] | undefined> {
  const snapshots = attempt.snapshots(workspace);
  if (snapshots.rules.version === 1) return undefined;
  const changes = await readChanges(attempt.host, id);
  const known = attempt.reports().filter(({ child }) => child === id).length;
  for (const change of changes.slice(known)) await attempt.report({ ...fileReportSchema.parse(change), child: id });
  const changed = new Set<string>();
  for (const { root, before, after } of changes)
    for (const path of root === snapshots.root ? await pathsBetween(snapshots, before, after) : []) changed.add(path);
  return [...changed];
}

async function workApart({ host }: Attempt, id: string): Promise<Pick<ChildResult, "verified" | "summary">> {
  const loaded = await loadRun(host, id);
  const { summary } = host.registry.runKind(loaded.state.kind).work?.(loaded.state, loaded.input) ?? {};
  return { verified: [...verifiedBy(host, loaded)], summary };
}

/** Whether it has used up a budget that its parent set for it alone. */
function isAtOwnBudget({ status, usage, view }: ChildResult, limits: Limits = {}): boolean {
  const spent = { usage, calls: Number(view.calls), timeMs: Number(view.timeMs) };
  return status === "budget-limited" && exhaustedBudget(allowanceOf(limits, spent)) !== undefined;
}

/** How a child stands for its parent. One that was paused counts as `cancelled`. */
export function childStatus(child: ChildResult, { limits, unattended }: ChildInput): StepSummary["status"] {
  const { status } = child;
  if (status === "succeeded" || status === "failed") return status;
  if (status === "budget-limited") return isAtOwnBudget(child, limits) ? "failed" : "blocked";
  if (status === "blocked" || status === "awaiting-approval") return unattended ? "failed" : "blocked";
  return "cancelled";
}

/** Drives a run inside this one until it stops. When the parent is paused, the result is `paused` too. */
export const childStep: StepType<ChildInput, ChildResult> = {
  name: "child-run",
  input: inputSchema,
  result: resultSchema,
  async run(request, attempt): Promise<ChildResult> {
    try {
      const view = await attempt.child(request);
      if (!view) return { status: "paused", reason: "requested", usage: NO_USAGE, view: {} };
      const result = { ...outcomeSchema.parse(view), id: view.id, usage: view.usage, view };
      if (request.apart) return { ...result, ...(await workApart(attempt, view.id)) };
      attempt.concerns(`child:${view.id}`, view.concerns);
      const changed = await adoptChanges(view, attempt);
      if (view.status === "succeeded") await adoptVerified(attempt, view.id, request.env);
      return { ...result, changed };
    } catch (error) {
      if (!isDoggedError(error) || OWNERSHIP_ERRORS.includes(error.code)) throw error;
      const { code: reason, message, hint } = error;
      return { status: "failed", reason, message, hint, usage: NO_USAGE, view: {} };
    }
  },
  summarize(child, input): StepSummary {
    const { reason = child.status, message, changed } = child;
    const status = childStatus(child, input);
    return { status, category: status === "succeeded" ? undefined : reason, message, changed };
  },
};
