// Starts a follow-up: a goal that changes the work of a run that has succeeded, as a person asks.
import { existsSync } from "node:fs";
import {
  agentShape,
  assertNoFollowUp,
  CHECK_FIELDS,
  collectEvidence,
  combined,
  defineOperation,
  loadRun,
  type MadeBranch,
  mergeLimits,
  nameFollowUp,
  newRunId,
  newRunShape,
  type OperationContext,
  type RunState,
  type RunView,
  type RunWork,
  readSnapshots,
  runIdSchema,
  type StartRequest,
  storedTerms,
  subjectOf,
  toLimits,
  verifiedBy,
  workOf,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { patternFor } from "@dogged/path-set";
import { checksSchema } from "@dogged/verifier/schema";
import type { Change, TreePair } from "@dogged/workspace";
import { z } from "zod";
import type { GoalState } from "./machine/state.js";
import type { Contract, Follows } from "./run/contract.js";

const ASK = "That work is in the files already. A person has reviewed it, and asks for these changes:";
const PREFIX = "Revise: ";

const inputSchema = z.strictObject({
  run: runIdSchema,
  text: z.string().trim().min(1, "Say what is to change").max(32_000).describe("What is to change"),
  task: z.string().min(1).optional().describe("The task whose branch it goes on with, if each task has one"),
  checks: checksSchema.min(1).optional().describe("A check to use instead of the run's own"),
  ...agentShape,
  ...newRunShape,
});
type Input = z.output<typeof inputSchema>;
type Branch = Pick<MadeBranch, "name" | "commit">;

function refuse(code: string, message: string, hint: string): never {
  throw new DoggedError(code, message, { hint });
}

async function assertRevisable(
  { id, status, parent, imported }: RunView,
  { runtime }: OperationContext,
): Promise<void> {
  if (parent) refuse("child-run", `Run ${id} is a part of run ${parent}.`, `${PROGRAM} revise ${parent} "…"`);
  if (status !== "succeeded" || imported) {
    const why = imported ? "was imported" : `has not succeeded (it is ${status})`;
    refuse("not-succeeded", `Run ${id} ${why}, so it has no finished work to revise.`, `${PROGRAM} status ${id}`);
  }
  await assertNoFollowUp(runtime.host, id, "revise");
  const isRerun = ({ overview, follows }: RunView): boolean => !follows && overview.lineage?.[0] === id;
  const rerun = (await runtime.list()).runs.find(isRerun);
  if (rerun) refuse("followed-up", `Run ${id} was rerun as ${rerun.id}.`, `${PROGRAM} revise ${rerun.id} "…"`);
}

/** The branch that has the work, if one has. */
function branchOf(view: RunView, { branches = [], parts }: RunWork, task: string | undefined): Branch | undefined {
  if (branches.length <= 1) {
    const { data } = z.object({ branch: z.string(), commit: z.string() }).safeParse(view.delivery);
    return data ? { name: data.branch, commit: data.commit } : branches[0];
  }
  const chosen = branches.find(({ commit }) => commit === parts?.find(({ id }) => id === task)?.commit);
  const message = `Each task of ${view.id} has a branch of its own${task ? `, and none is that of ${task}` : ""}.`;
  return chosen ?? refuse("ambiguous-task", message, `${PROGRAM} revise ${view.id} "…" --task TASK`);
}

/** The worktree that still holds the work, if one does. */
function worktreeOf(view: RunView, state: RunState): Follows["worktree"] {
  const worktree = (state.kind === "goal" && (state.data as GoalState).worktree) || state.worktree;
  if (!worktree || worktree.removed || view.applied) return undefined;
  const { directory, base } = worktree;
  if (existsSync(directory)) return { directory, base };
  return refuse("no-worktree", `The worktree of ${view.id} is gone: ${directory}`, `${PROGRAM} diff ${view.id}`);
}

/** The work of the latest goals in a lineage. Only that was judged as a whole on these terms, and can be judged so again. */
async function workOfGoals(lineage: readonly string[], context: OperationContext): Promise<TreePair | undefined> {
  const pairs: TreePair[] = [];
  for (const id of lineage) {
    if ((await context.runtime.state(id)).kind !== "goal") break;
    pairs.unshift(...[(await context.changes(id)) ?? []].flat());
  }
  return combined(await readSnapshots(context.runtime.host, lineage[0] ?? ""), pairs);
}

async function planFollowUp(
  view: RunView,
  { text, task, checks, agent, agentCmd, model }: Input,
  context: OperationContext,
): Promise<StartRequest> {
  const { host } = context.runtime;
  const run = await loadRun(host, view.id);
  const whole = view.readOnly ? undefined : await context.wholeChange(view.id);
  const changes: Change[] = whole ? await (await readSnapshots(host, view.id)).diff(whole.before, whole.after) : [];
  if (changes.length === 0)
    refuse("no-changes", `Run ${view.id} has changed no file, so it has nothing to revise.`, `${PROGRAM} goal --help`);
  const work = workOf(host, run);
  const branch = branchOf(view, work, task);
  const isOneOfMany = (work.branches?.length ?? 0) > 1;
  const terms = await storedTerms(host, run, isOneOfMany ? branch?.commit : undefined);
  const lineage = [view.id, ...(view.overview.lineage ?? [])];
  const goal = run.state.kind === "goal" ? (run.input as Contract) : undefined;
  const evidence = work.branches?.find(({ name }) => name === branch?.name) ?? {
    evidence: collectEvidence(verifiedBy(host, run)),
    concerns: view.concerns,
  };
  const { fixedTests, newTests } = evidence.evidence;
  const concerns = evidence.concerns.map((concern) => ({ ...concern, message: `In ${view.id}: ${concern.message}` }));
  const follows: Follows = {
    lineage,
    work: await workOfGoals(lineage, context),
    worktree: branch ? undefined : worktreeOf(view, run.state),
    kept: goal ? goal.follows?.kept : { concerns, fixedTests: [...fixedTests], newTests: [...newTests] },
  };
  const title = subjectOf(work.title.replace(PREFIX, ""));
  // The tests that the work added are its own to change, as they were before.
  const added = goal ? [] : changes.flatMap(({ path, kind }) => (kind === "added" ? [patternFor(path)] : []));
  const request = {
    ...terms,
    ...(agent || agentCmd ? { agent, agentCmd, model } : model && { model }),
    ...(!goal && { requireNewTest: false, allowEdit: [terms.allowEdit ?? [], added].flat() }),
    checks: checks ?? (terms.checks.length > 0 || goal ? terms.checks : host.defaults.checks),
    laterChecks: [],
    specs: goal?.specs?.map(({ path }) => path),
    name: branch ? PREFIX + title : title,
    objective: [work.reason ?? work.title, ASK, text].join("\n\n"),
    worktree: follows.worktree && true,
    follows,
  };
  const { workspace: root, executor, wrappers, remote, extended = {} } = run.state;
  return {
    ...{ kind: "goal", request, root, executor, wrappers, extended, remembered: remote?.remembered },
    sendUntracked: remote?.sendsUntracked || changes.map(({ path }) => path),
    options: branch && { branch: branch.name, base: branch.commit },
  };
}

export const reviseOperation = defineOperation({
  name: "revise",
  description:
    "Have the work of a run that has succeeded changed. A new goal does it, with that run's checks and agent.",
  input: inputSchema,
  runField: "run",
  needsConfig: true,
  callers: ["person", "chat", "page"],
  pageFields: ["run", "text", "task"],
  fields: {
    run: { toolName: "id" },
    id: { toolName: "newId" },
    text: { fileFlag: "--file <file>" },
    task: { flag: "--task <task>" },
    checks: CHECK_FIELDS.checks ?? {},
  },
  command: {
    group: "Review the work",
    args: ["run", "text"],
    examples: ['revise last "src/sum.js:12: name this total"'],
  },
  async drive(input, context) {
    const { runtime, watch } = context;
    const { run: earlier, id = newRunId("revise", runtime.host.project), labels } = input;
    const view = await runtime.status(earlier);
    await assertRevisable(view, context);
    const plan = await planFollowUp(view, input, context);
    const limits = mergeLimits(view.limits, toLimits(input.limits));
    // While the earlier run is owned, nobody else can apply it, ship it or follow it up.
    return runtime.operate(earlier, {}, async ({ state }) => {
      await assertNoFollowUp(runtime.host, earlier, "revise");
      if (state.updatedAt !== Date.parse(view.updatedAt))
        refuse("run-busy", `Run ${earlier} has just changed.`, "Try again.");
      await nameFollowUp(runtime.host, earlier, id);
      return runtime.start({ ...plan, id, limits, labels }, watch);
    });
  },
});
