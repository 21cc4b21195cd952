import { onlyJudges, type Runtime, runPaths } from "@dogged/core";
import { type Plan, type PlanInput, planRerun } from "@dogged/dag-rerun-planner";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { advice, quote } from "../file/problem.js";
import { canonical, type GraphNode, hashOf } from "../graph.js";
import { lookupIn, topFrame } from "../run/frame.js";
import { nodeOfStep, topNodeOf } from "../run/state.js";
import { verifiedIn } from "../run/surroundings.js";
import { callsAgents, type StoredRun } from "./dag-run.js";
import { markRollback, rollbackTargets } from "./history.js";
import { driftFilter, planNodeOf, planRecordsOf } from "./planner-input.js";
import { type Redefinition, redefine } from "./redefine.js";
import { commandFor, type DraftRequest, type RerunOptions } from "./request.js";
import { scriptFinder } from "./scripts.js";
import { hasTrees, type Survey, surveyFiles } from "./survey.js";

/** What a rerun would do. */
export interface RerunPlan extends Plan {
  readonly parent: string;
  /** Changes with any fact that the plan rests on. A rerun that is given it refuses to go by another plan. */
  readonly fingerprint: string;
  /** The commands that would work, the nearest first. */
  readonly commands: readonly string[];
  /** Edited files that a reused node made, and that its checks have not seen. Absent if there are none. */
  readonly unchecked?: readonly string[];
  /** With `rollback`: the files that it restores, and those that it keeps for a later change that must stay. */
  readonly rollback?: { readonly restored: readonly string[]; readonly kept: readonly string[] };
}

/** A plan, with what it takes to stage it. */
export interface Draft extends Redefinition {
  readonly parent: StoredRun;
  readonly options: RerunOptions;
  readonly plan: RerunPlan;
  readonly survey: Survey;
}

function checkOptions(options: RerunOptions, nodes: readonly GraphNode[], parent: string): void {
  const { all, from = [], repeatEffects = [], prompts = {} } = options;
  const hint = `${PROGRAM} rerun ${parent} --plan`;
  if (all && from.length > 0) throw new DoggedError("invalid-input", "Pass either --all or --from.", { hint });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const id of [...from, ...repeatEffects, ...Object.keys(prompts)]) {
    if (byId.has(id)) continue;
    const [group = ""] = id.split("/");
    const help = byId.has(group)
      ? ` Only top-level nodes can be named, such as ${quote(group)}.`
      : advice(id, byId.keys());
    throw new DoggedError("unknown-node", `The workflow has no node ${quote(id)}.${help}`, { hint });
  }
  const deaf = nodes.find((node) => Object.hasOwn(prompts, node.id) && !callsAgents(node));
  if (deaf)
    throw new DoggedError("invalid-prompt", `${quote(deaf.id)} calls no agent, so it takes no prompt.`, { hint });
}

function checkPrompts({ ok, reset }: Plan, options: RerunOptions, nodes: readonly GraphNode[], parent: string): void {
  const isReset = new Set(reset);
  const unheard = Object.keys(options.prompts ?? {}).filter((id) => !isReset.has(id));
  if (!ok || unheard[0] === undefined) return;
  const tops = nodes.filter(({ id, needs }) => isReset.has(id) && !needs?.some((need) => isReset.has(need)));
  throw new DoggedError("invalid-prompt", `This rerun reuses ${quote(unheard[0])}, so it would get no prompt.`, {
    hint: commandFor(parent, { ...options, from: [...unheard, ...tops.map(({ id }) => id)] }),
  });
}

function withoutRollback(plan: Plan): Plan {
  const code = "snapshot-missing";
  if (plan.reasons.includes(code)) return plan;
  const message = "A snapshot is missing or unreadable, so the changes cannot be rolled back.";
  const blockers = [...plan.blockers, { code, message, nodes: [], paths: [] } as const];
  const suggestion = { ...plan.suggestion, action: "decide" } as const;
  return { ...plan, ok: false, blockers, reasons: [code, ...plan.reasons], suggestion };
}

/** The nearest command that is not blocked, and for a blocked plan also the one that starts anew. */
function commandsFor({ ok, suggestion }: Plan, facts: PlanInput, options: RerunOptions, parent: string): string[] {
  const { request: nearest } = suggestion;
  const anew = ok || nearest.all ? [] : [planRerun({ ...facts, request: { all: true } }).suggestion.request];
  return [nearest, ...anew].map(({ all, from, acceptDrift, consent }) =>
    commandFor(parent, {
      ...options,
      all,
      from: [...from],
      acceptDrift: [...acceptDrift],
      repeatEffects: [...consent],
    }),
  );
}

/** A node's own checks do not run again when it is reused, though its output was amended. */
function uncheckedIn({ drift, reused }: Plan, { state, input }: StoredRun): string[] {
  const judged = verifiedIn(state, input)
    .filter(onlyJudges)
    .map(({ step }) => topNodeOf(nodeOfStep(step)));
  const kept = new Set(reused);
  const nodes = new Set<string | undefined>(judged.filter((node) => kept.has(node)));
  return drift.flatMap(({ path, verdict, node }) => (verdict === "amends-output" && nodes.has(node) ? path : []));
}

/** Reads the facts as they are now, and plans. It changes nothing but the snapshot store. */
export async function draftRerun(runtime: Runtime, parent: StoredRun, request: DraftRequest): Promise<Draft> {
  const { host } = runtime;
  const { options, alsoReset = [] } = request;
  const { from, all, acceptDrift, repeatEffects: consent, rollback } = options;
  const { id, root, data, updatedAt } = parent.state;
  const redefinition = await redefine(host, parent, request);
  const { input } = redefinition;
  checkOptions(options, input.graph.nodes, id);
  const survey = await surveyFiles(runtime, parent);
  const lookup = lookupIn(topFrame(input, { id, artifacts: runPaths(host.project, id).artifacts }), data);
  const scriptsOf = await scriptFinder(root);
  const nodes = input.graph.nodes
    .map((node) => planNodeOf(node, lookup, scriptsOf))
    .map((node) => (alsoReset.includes(node.id) ? { ...node, alwaysRun: true } : node));
  const facts: PlanInput = {
    nodes,
    records: planRecordsOf(parent, redefinition, survey.history),
    drift: survey.drift?.filter(driftFilter([parent.input, input], nodes, root)) ?? null,
  };
  const planned = planRerun({ ...facts, request: { from, all, acceptDrift, consent } });
  checkPrompts(planned, options, input.graph.nodes, id);

  const { history, kept } = markRollback(survey.history, new Set(rollback ? planned.reset : []));
  const targets = rollbackTargets(history);
  const isLost = rollback && (survey.drift === null || !(await hasTrees(host, id, targets)));
  const restored = targets.flatMap(({ paths }) => paths).sort();
  const definitions = [nodes.map(({ definition }) => definition), canonical(input.args)];
  const unchecked = uncheckedIn(planned, parent);
  const plan: RerunPlan = {
    parent: id,
    ...(isLost ? withoutRollback(planned) : planned),
    ...(unchecked.length > 0 && { unchecked }),
    ...(rollback && { rollback: { restored, kept } }),
    commands: commandsFor(planned, facts, { ...options, rollback: rollback && !isLost }, id),
    fingerprint: hashOf([id, updatedAt, survey.files?.tree, definitions, planned.reset, restored]),
  };
  return { ...redefinition, parent, options, plan, survey: { ...survey, history } };
}

/** The error for a plan that is not `ok`. */
export function blockedError({ blockers, commands, parent }: RerunPlan): DoggedError {
  const message = [`The rerun of ${parent} is blocked.`, ...blockers.map((blocker) => blocker.message)].join("\n");
  return new DoggedError(blockers[0]?.code ?? "reset-too-narrow", message, { hint: commands.join("\n  or: ") });
}
