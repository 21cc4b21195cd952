import { isDeepStrictEqual } from "node:util";
import { type Host, mergeLimits, PROGRAM, parseInput, type ResumeRequest, type RunState, runPaths } from "@dogged/core";
import { hasCode, isDoggedError } from "@dogged/errors";
import { planFileOf } from "./list/planner.js";
import { type List, readList, readListFile } from "./list/source.js";
import { assertGoalCanStart, warnOfWorkerCap } from "./prepare.js";
import { requestSchema, type Terms, termsSchema } from "./request.js";
import { differs } from "./run/relist.js";
import { type BacklogData, type BacklogEvent, type Entry, findEntry, type Stop, taskOfStep } from "./run/state.js";

type State = Readonly<RunState<BacklogData>>;

const amendmentsSchema = termsSchema.extend({ parallel: requestSchema.shape.parallel }).strict();

/** A task that has stopped for one of these would only stop again, unless a person answers it or changes its terms. */
const OWN_CAUSES = ["max-rejections", "no-progress", "max-turns", "protected-path"];

/** The terms that can be changed for a goal that has begun. */
const OF_A_BEGUN_GOAL = ["allowEdit", "agent", "agentCmd", "model"];

/** `undefined` if the tasks stay as they are. A list with a fault is refused, unless that would hold up a crashed run. */
async function readAgain({ id, data, outcome }: State, host: Host): Promise<List | undefined> {
  const { source, approvals, entries } = data;
  const plan = planFileOf(runPaths(host.project, id).artifacts);
  try {
    if (source.type !== "plan") return await readList(source, host);
    return approvals.at(-1)?.status === "approved" ? await readListFile(host, plan, plan) : undefined;
  } catch (error) {
    const isAway =
      hasCode(error, "file-not-found", "forge-unreachable", "forge-rate-limited") ||
      (source.type === "provided" && hasCode(error, "no-tasks"));
    if (!isDoggedError(error) || entries.length === 0 || (outcome && !isAway)) throw error;
    host.warn(`The tasks stay as they were last read. ${error.message}`);
    return undefined;
  }
}

/** The tasks that go on as they were: their agent may have outlived a crash, or their commit be on the branch. */
function tasksAtWork({ data, open }: State): Set<string | undefined> {
  const landing = data.entries.flatMap(({ task, isLanding }) => (isLanding ? [task.id] : []));
  return new Set([...landing, ...Object.values(open).map(({ step }) => taskOfStep(step))]);
}

function listedEvent(state: State, { tasks }: List): BacklogEvent[] {
  const { data } = state;
  const atWork = tasksAtWork(state);
  const changed = tasks.filter((task) => !atWork.has(task.id) && differs(findEntry(data, task.id)?.task, task));
  const order = tasks.map(({ id }) => id);
  const isSame =
    changed.length === 0 &&
    isDeepStrictEqual(
      order,
      data.entries.map(({ task }) => task.id),
    );
  return isSame ? [] : [{ type: "backlog.listed", order, changed }];
}

export async function resume(state: State, request: ResumeRequest, host: Host): Promise<BacklogEvent[]> {
  const { id, data, outcome, workspace: root } = state;
  const { parallel, ...asked } = parseInput(
    amendmentsSchema,
    request.amendments ?? {},
    `${PROGRAM} resume ${id} --help`,
  );
  const news = Object.entries(asked).filter(
    ([name, value]) => value !== undefined && !isDeepStrictEqual(value, data.terms[name as keyof Terms]),
  );
  const isNew = (...names: string[]): boolean => news.some(([name]) => names.includes(name));
  const model = isNew("agent", "agentCmd") && asked.model ? { model: asked.model } : {};
  const terms: Terms | undefined = news.length > 0 ? { ...Object.fromEntries(news), ...model } : undefined;
  const limits = mergeLimits(state.limits, request.limits);
  const agent = isNew("agent", "agentCmd") ? { agent: undefined, agentCmd: undefined, model: undefined } : {};
  await assertGoalCanStart(
    { ...data.terms, ...agent, ...terms },
    { id, root, artifacts: runPaths(host.project, id).artifacts, limits },
    host,
  );
  const list = await readAgain(state, host);
  const hasNewTerms =
    terms !== undefined ||
    (["maxTurns", "maxRejections", "maxNoProgress"] as const).some((name) => limits[name] !== state.limits[name]);
  const goesOn = (stop: Stop | undefined): boolean =>
    stop !== undefined &&
    stop.question === undefined &&
    !stop.approval &&
    (hasNewTerms || (outcome?.status === "blocked" && !OWN_CAUSES.includes(stop.reason)));
  const retries = data.entries.flatMap(({ task, stop }) => (goesOn(stop) ? [task.id] : []));
  const atWork = tasksAtWork(state);
  const isOutdated = ({ task, status, goals, stop }: Entry): boolean =>
    goals !== undefined && status !== "skipped" && !atWork.has(task.id) && (!stop || goesOn(stop));
  const isAmendable = news.every(([name]) => OF_A_BEGUN_GOAL.includes(name));
  const anew = isAmendable ? [] : data.entries.filter(isOutdated).map(({ task }) => task.id);
  if (parallel) warnOfWorkerCap(parallel, host);
  const { setup } = host.defaults.worktree ?? {};
  const resumed: BacklogEvent[] =
    outcome || terms || parallel ? [{ type: "backlog.resumed", retries, anew, terms, parallel, setup }] : [];
  return [...resumed, ...(list ? listedEvent(state, list) : [])];
}
