// The verifier inside a step. Its commands are the attempt's calls, so a crash repeats none of them.
import { join } from "node:path";
import { outputPaths } from "@dogged/supervisor";
import { redactJson } from "@dogged/text";
import {
  type CheckSetting,
  runBaseline,
  type Shell,
  type ShellResult,
  type VerifyResult,
  verify,
} from "@dogged/verifier";
import { type Baseline, baselineSchema, protectionSchema, verifierOptionsSchema } from "@dogged/verifier/schema";
import type { TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { CommandResult, Witness } from "../contracts/executor.js";
import { DEFAULT_LIMITS } from "../contracts/limits.js";
import type { Attempt } from "../contracts/step-type.js";
import { combined } from "../history/changes.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";
import { leftWorktree } from "./left-worktree.js";

/** Which checks to run, and where. */
export const checkPlanSchema = verifierOptionsSchema.extend({
  checks: z.array(z.string()),
  /** The workspace or a worktree, and the folder in it where they run. */
  root: z.string(),
  directory: z.string(),
  env: z.record(z.string(), z.string()).optional(),
  /** For each check. Default: the run's check timeout. */
  timeoutMs: z.number().optional(),
  /** What makes a checkout on another machine ready, if not the project's usual command. */
  setup: z.string().optional(),
});
export type CheckPlan = z.infer<typeof checkPlanSchema>;

/** What a verdict compares with. The fields are those of the verifier's request. */
export const comparisonSchema = z.object({
  baseline: baselineSchema.optional(),
  protection: protectionSchema.optional(),
  editedTests: z.enum(["reject", "weigh", "concern"]).optional(),
  failedOn: z.array(z.string()).optional(),
  notes: z.string().optional(),
  /** Default: all that the run's steps have changed in the root. */
  work: z.object({ before: z.string(), after: z.string() }).optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export interface Checked extends VerifyResult {
  /** Why a check was lost, where the executor knows. */
  readonly loss?: CommandResult["loss"];
}

/** No prompt, tool or artifact may get the output of such a call. */
export const isHiddenCall = (name: string): boolean => name.startsWith("hidden-");

/** Gives `work` the verifier's setting, and masks the secrets in what it finds. `part` tells apart several in one attempt. */
export async function withChecks<Result extends Checked>(
  attempt: Attempt,
  { root, env, part, timeoutMs: ownTimeout, setup, ...plan }: CheckPlan & { readonly part?: string },
  witness: Witness | undefined,
  work: (setting: CheckSetting) => Promise<Result>,
): Promise<Result> {
  const { host, limits } = attempt;
  let loss: CommandResult["loss"];
  const shell: Shell = {
    env: { ...host.env, ...env },
    isRemote: host.executorAbilities.copiesFiles,
    async run({ name: given, command, cwd, inCopy, hidden, writesTo = [], env: added }): Promise<ShellResult> {
      const name = part ? `${given}-${part}` : given;
      const timeoutMs = ownTimeout ?? limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
      const call = { command, cwd, timeoutMs, setup, purpose: "check", env: { ...env, ...added } } as const;
      const forWrappers = { hidden, writesTo: [...writesTo] };
      const result = await attempt.command(
        name,
        { ...call, ...forWrappers },
        { witness: inCopy ? undefined : witness },
      );
      loss = result.loss;
      return { ...result, output: outputPaths(attempt.callDirectory(name)) };
    },
  };
  const scratch = join(attempt.directory(), part ? `verifier-${part}` : "verifier");
  const result = await work({ ...plan, snapshots: attempt.snapshots(root), shell, scratch });
  const masked = <Value>(value: Value): Value => redactJson(value, host.redact) as Value;
  const checks = result.checks.map((check) => ({ ...check, tests: check.tests && masked(check.tests) }));
  return { ...result, checks, verdict: result.verdict && masked(result.verdict), loss };
}

/** Runs the checks before any work. The baseline lacks the tree, which the step's guard gives once it is closed. */
export function checkAtStart(
  attempt: Attempt,
  plan: CheckPlan,
  witness?: Witness,
  rounds?: number,
): Promise<Checked & { baseline?: Omit<Baseline, "tree"> }> {
  return withChecks(attempt, plan, witness, (setting) => runBaseline(setting, rounds));
}

/** Judges the files as they are now. `tree` is what they were before the first check began. */
export async function checkWork(
  attempt: Attempt,
  plan: CheckPlan,
  comparison: Comparison,
  witness?: Witness,
): Promise<Checked & { tree: string }> {
  const snapshots = attempt.snapshots(plan.root);
  const look = async (): Promise<TreePair & { tree: string }> => {
    const { tree } = await inWorkspaceTurn(snapshots.root, () => snapshots.take());
    const changes = attempt.reports().filter(({ root }) => root === snapshots.root);
    const unchanged = comparison.baseline?.tree ?? tree;
    return {
      tree,
      ...(comparison.work ?? (await combined(snapshots, changes)) ?? { before: unchanged, after: unchanged }),
    };
  };
  const lookSchema = z.object({ tree: z.string(), before: z.string(), after: z.string() });
  const { tree, ...work } = await attempt.once("judged", lookSchema, look, { withNextCall: true });
  return withChecks(attempt, plan, witness, async (setting) => {
    const { verdict, ...result } = await verify({ ...setting, ...comparison, tree, work });
    const misplaced = leftWorktree(plan.checks, plan.root, attempt.host.project.root);
    return { ...result, tree, verdict: verdict && { ...verdict, concerns: [...misplaced, ...verdict.concerns] } };
  });
}
