import { listed } from "@dogged/text";
import {
  type CheckResult,
  checkReport,
  checkResultSchema,
  describeFailure,
  type Finding,
  hasPassed,
} from "@dogged/verifier/schema";
import type { TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { Attempt, StepType } from "../contracts/step-type.js";
import { asIn } from "../guard/authors.js";
import { combined } from "../history/changes.js";
import { type Checked, checkAtStart, checkWork } from "../verify/checks.js";
import { cutOff, objectionSchema, summarizeObjection } from "../verify/recheck.js";
import { describeRejection } from "../verify/rejection.js";
import { takeBack } from "../verify/take-back.js";
import { checkPlaceSchema, planChecks, type Start, startSchema, watched } from "./baseline-step.js";
import { footprintSchema } from "./footprint.js";

/** The files around some work, and those of them that it changed. */
const stretchSchema = z.object({
  before: z.string(),
  after: z.string(),
  changed: z.array(z.string()).readonly(),
});

const inputSchema = checkPlaceSchema.extend({
  start: startSchema.optional(),
  /** The tasks whose changes are the work, oldest first. With none there is no work, and the checks need only pass. */
  tasks: z.array(z.string()),
  /** The work, if this run has no record of it. */
  stretches: z.array(stretchSchema).optional(),
  failedOn: z.array(z.string()),
  /** Whether edits of tests that the verdict refuses are put back. */
  takesBack: z.boolean().optional(),
});
export type VerdictInput = z.infer<typeof inputSchema>;

const resultSchema = z.object({
  checks: z.array(checkResultSchema),
  objection: objectionSchema.optional(),
  /** Of the checks themselves. */
  footprint: footprintSchema.optional(),
  takenBack: z.object({ after: z.string(), undone: z.array(z.string()) }).optional(),
});
export type Judged = z.infer<typeof resultSchema>;

const NO_CHECKS = "No tests were found. Name a command as the check, as with --arg check=COMMAND.";

/** The changes of the tasks' agents and merges, and what a verdict has taken back; not what their checks wrote. */
async function workOf({ root, tasks, stretches = [] }: VerdictInput, attempt: Attempt): Promise<TreePair | undefined> {
  const snapshots = attempt.snapshots(root);
  const pairs: TreePair[] = attempt.reports().filter(({ root: where, step, undone }) => {
    const [task = "", name] = step.split("~");
    return where === snapshots.root && tasks.includes(task) && (!name || name === "merge" || undone);
  });
  for (const { before, after, changed } of pairs.length > 0 ? [] : stretches)
    pairs.push({ before: await snapshots.edit(after, asIn(before, changed)), after });
  return combined(snapshots, pairs);
}

/** Where nothing was done, there is nothing to compare. */
function failuresOf(checks: readonly CheckResult[]): Finding[] {
  return checks
    .filter((check) => !hasPassed(check))
    .map((check) => ({ code: "check-failed", message: describeFailure(check) }));
}

async function judge(input: VerdictInput, start: Start, attempt: Attempt): Promise<Judged> {
  const { terms, root, tasks, failedOn } = input;
  const { checks, protection } = start;
  const baseline = start.root === root ? start.baseline : undefined;
  const editedTests = terms.protectTests ? "reject" : "concern";
  const guarded = terms.protectTests && baseline && !start.writesFiles ? protection : undefined;
  const { result, footprint } = await watched<Checked>(
    attempt,
    input,
    { checks, protection: guarded },
    async (_, plan, witness) => {
      if (tasks.length === 0) return checkAtStart(attempt, plan, witness, plan.passes);
      const still = async (): Promise<TreePair> => {
        const { tree } = await attempt.snapshots(root).take();
        return { before: tree, after: tree };
      };
      const work = (await workOf(input, attempt)) ?? (await still());
      return checkWork(attempt, plan, { baseline, protection, editedTests, failedOn, work }, witness);
    },
  );
  const facts = { checks: result.checks, footprint };
  if (result.cutOff || !footprint)
    return { ...facts, objection: cutOff(attempt, result.cutOff ?? "lost", result.loss?.reason) };
  const tree = footprint.before;
  const reasons = [...(result.verdict?.reasons ?? failuresOf(result.checks))];
  if (footprint.undone) {
    const message = `Running the checks changed protected files, which voids the result: ${listed(footprint.undone)}.`;
    reasons.unshift({ code: "check-alters-protected", message });
  }
  if (tasks[0]) attempt.concerns(`verdict:${tasks[0]}`, result.verdict?.concerns ?? []);
  if (reasons.length === 0) {
    const { hiddenChecks, testReports, allowFailing, passes, env, timeoutMs, setup } = terms;
    const { step, runId: run, host } = attempt;
    const options = { hiddenChecks, testReports, allowFailing, passes, env, timeoutMs, setup };
    const { fixedTests, newTests } = result.verdict ?? {};
    attempt.recordVerified([{ ...options, fixedTests, newTests, step, run, root, tree, checks, at: host.clock.now() }]);
    return facts;
  }
  const refused = input.takesBack ? result.takeBack : undefined;
  const takenBack = refused && (await takeBack(attempt, { ...refused, root, from: footprint.after }));
  if (takenBack) reasons.push({ code: "undone", message: `These were put back: ${listed(takenBack.undone)}.` });
  return { ...facts, takenBack, objection: { reason: "failed", message: describeRejection(reasons, result.checks) } };
}

/** Has the verifier judge the files as they are now. Its concerns become the run's. */
export const verdictStep: StepType<VerdictInput, Judged> = {
  name: "task-verdict",
  input: inputSchema,
  result: resultSchema,
  async run(input, attempt): Promise<Judged> {
    const start = input.start?.checks.length ? input.start : await planChecks(input, attempt);
    if (start.checks.length > 0) return judge(input, start, attempt);
    return { checks: [], objection: { reason: "failed", message: NO_CHECKS } };
  },
  summarize: ({ objection, checks }) => ({
    ...summarizeObjection(objection),
    texts: checks.map(checkReport),
  }),
};
