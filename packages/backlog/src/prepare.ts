import { availableParallelism } from "node:os";
import {
  type BranchPlan,
  checkoutAt,
  type Host,
  listed,
  type NewRun,
  oneLine,
  PROGRAM,
  type Prepared,
  parseInput,
  planBranch,
  profileRequestSchema,
  resolveMaxWorkers,
  setUpAdvice,
} from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { defaultBranch, doneEarlier } from "./list/history.js";
import { type List, nameOf, readList, sourceOf } from "./list/source.js";
import {
  type BacklogInput,
  type BacklogRequest,
  requestSchema,
  type Source,
  type Terms,
  termsSchema,
} from "./request.js";

const USAGE = `${PROGRAM} backlog tasks.md --check "npm test"`;

/** The project's checks are fixed for the whole run. */
export function termsOf(request: BacklogRequest, { defaults }: Host): Terms {
  return {
    ...termsSchema.parse(request),
    checks: request.checks?.length ? request.checks : [...(defaults.checks ?? [])],
  };
}

export const branchName = (
  request: BacklogRequest,
  source: Source,
  list: List | undefined,
  { defaults }: Host,
): string =>
  request.branch ??
  list?.branch ??
  (typeof defaults.settings?.branch === "string" ? defaults.settings.branch : defaultBranch(source));

export const baseOf = (request: BacklogRequest, { defaults }: Host): string | undefined =>
  request.base ?? (typeof defaults.settings?.base === "string" ? defaults.settings.base : undefined);

/** The open tasks that no check would judge. */
export function uncheckedIn({ tasks }: List, terms: Terms, { defaults }: Host): string[] {
  if (terms.checks?.length || (terms.hiddenChecks ?? defaults.hiddenChecks)?.length) return [];
  return tasks.flatMap(({ id, state, checks }) => (state === "open" && checks.length === 0 ? [id] : []));
}

/** Throws what a task's goal would be refused with. */
export async function assertGoalCanStart(terms: Terms, run: NewRun, host: Host): Promise<void> {
  await host.registry.runKind("goal").prepare({ ...terms, objective: "A task", laterChecks: [] }, run, host);
}

export function warnOfWorkerCap(parallel: number, { env, defaults, executorAbilities, warn }: Host): void {
  const { maxWorkers } = resolveMaxWorkers({ env, configured: defaults.maxWorkers, cores: availableParallelism() });
  if (parallel <= maxWorkers || executorAbilities.limitsWorkers) return;
  const how = "To raise that, set DOGGED_MAX_WORKERS, or maxWorkers in the config.";
  warn(`This machine runs ${maxWorkers} of the ${parallel} agents at once, and the others wait. ${how}`);
}

async function warnOfUncommittedList(source: Source, { baseCommit }: BranchPlan, host: Host): Promise<void> {
  if (source.type !== "file" || source.path === undefined) return;
  const diff = ["diff", "--name-only", "--diff-filter=M", baseCommit, "--", `:(literal)${source.path}`];
  if ((await checkoutAt(host).text(diff)) === "") return;
  host.warn(`${source.path} has edits that are not committed. Tasks that only they bring are done, but not ticked.`);
}

export async function prepare(given: unknown, run: NewRun, host: Host): Promise<Prepared<BacklogInput>> {
  const request = parseInput(requestSchema, given, USAGE);
  const source = sourceOf(request, run.root, host);
  const list = source.type === "plan" ? undefined : await readList(source, host);
  const { tasks = [], warnings = [] } = list ?? {};
  const terms = termsOf(request, host);
  const unchecked = list ? uncheckedIn(list, terms, host) : [];
  if (unchecked.length > 0 && tasks.every(({ checks }) => checks.length === 0)) {
    throw new DoggedError("missing-checks", "A backlog needs a check: nothing else can show that a task is done.", {
      hint: `${USAGE} (or set \`checks\` in .dogged/config.yaml, or give tasks a \`check:\` of their own)`,
    });
  }
  await assertGoalCanStart(terms, run, host);
  const { prPerTask = false, parallel = 1 } = request;
  const branch = await planBranch(host, branchName(request, source, list, host), baseOf(request, host));
  const earlier = await doneEarlier(host, source, tasks, branch, prPerTask);
  for (const warning of [...warnings, setUpAdvice(host) ?? []].flat()) host.warn(warning);
  warnOfWorkerCap(parallel, host);
  await warnOfUncommittedList(source, branch, host);
  if (unchecked.length > 0)
    host.warn(`No check judges ${listed(unchecked)}, so each gets a concern. Give the project one with --check.`);
  if (branch.start !== branch.baseCommit && !prPerTask)
    host.warn(`The branch ${branch.name} has commits already, so the tasks go on top of those.`);
  const { agent, agentCmd, model } = profileRequestSchema.parse(terms);
  const planner = source.type === "plan" ? await host.profile({ agent, agentCmd, model }) : undefined;
  const title = list?.title ?? nameOf(source);
  const input = { source, title, tasks, earlier, branch, prPerTask, parallel, terms, planner };
  return { input, title: oneLine(title, 80), writes: false, branch };
}
