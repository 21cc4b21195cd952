import {
  allowanceOf,
  exhaustedBudget,
  type RunHandle,
  type Runtime,
  type RunView,
  reviewSchema,
  type Watcher,
} from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import type { GraphNode } from "../graph.js";
import { type NodeRecord, own } from "../run/state.js";
import { callsAgents, isWritingAgent, loadDagRun, type StoredRun } from "./dag-run.js";
import { failedAtNode, recoveriesOf } from "./follow.js";
import { stageRerun } from "./stage.js";

/** A person's no stands. */
const DECISIONS: readonly (string | undefined)[] = ["rejected", "expired", "cancelled"];

/** A check or a review would only fail again, unless the nearest agents before it get to act on what it said. */
function authorsOf(failed: GraphNode, record: NodeRecord, byId: ReadonlyMap<string, GraphNode>): string[] {
  const isReview = record.reason === "changes-requested";
  if (!isReview && (failed.kind !== "run" || record.reason !== "command-failed")) return [];
  const isAuthor =
    isReview && reviewSchema.safeParse(record.details?.review).data?.subject === "design"
      ? callsAgents
      : isWritingAgent;
  const authors: string[] = [];
  const ancestors = new Set(failed.needs);
  for (const id of ancestors) {
    const node = byId.get(id);
    if (node && isAuthor(node)) authors.push(id);
    else for (const need of node?.needs ?? []) ancestors.add(need);
  }
  return authors;
}

/** The nodes to reset beside the failed ones, or `undefined` if the run is not to recover. */
function recoveryOf(run: StoredRun): string[] | undefined {
  const { state, input } = run;
  if (recoveriesOf(run) >= input.recover) return undefined;
  const records = Object.values(state.data.nodes).filter(({ allowed }) => !allowed);
  if (records.some(({ reason, details }) => DECISIONS.includes(reason) || details?.strayed)) return undefined;
  if (records.every(({ status, details }) => status !== "failed" || details?.permanent)) return undefined;
  const byId = new Map(input.graph.nodes.map((node) => [node.id, node]));
  return input.graph.nodes.flatMap((node) => {
    const record = own(state.data.nodes, node.id);
    return record?.status === "failed" && !record.allowed ? authorsOf(node, record, byId) : [];
  });
}

async function recover(runtime: Runtime, view: RunView, watch: Watcher | undefined): Promise<RunHandle | undefined> {
  if (!failedAtNode(view)) return undefined;
  const { host } = runtime;
  try {
    const parent = await loadDagRun(host, view.id);
    const alsoReset = recoveryOf(parent);
    if (!alsoReset) return undefined;
    // Nobody asked for this run, so it gets only what its parent has left.
    const left = allowanceOf(parent.state.limits, parent.state);
    const spent = exhaustedBudget(left);
    if (spent) return void host.warn(`Run ${view.id} does not rerun itself, as --max-${spent} is used up.`);
    const limits = {
      maxCalls: left.calls,
      maxTokens: left.tokens,
      maxCost: left.cost,
      maxTimeMs: left.time && Math.ceil(left.time),
    };
    const recoveries = recoveriesOf(parent) + 1;
    return await stageRerun(runtime, parent.state, { options: {}, alsoReset, limits, recoveries, watch });
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return void host.warn(`Run ${view.id} could not rerun itself. ${error.message}\n${error.hint}`);
  }
}

/** Follows a run through the reruns that its workflow's `recover` brings about. `done` gives the last of them. */
export function withRecovery(runtime: Runtime, first: RunHandle, watch?: Watcher): RunHandle {
  let current = first;
  let paused = false;
  const follow = async (): Promise<RunView> => {
    for (;;) {
      const view = await current.done;
      const next = paused ? undefined : await recover(runtime, view, watch);
      if (!next) return view;
      current = next;
      if (paused) next.pause();
    }
  };
  const pause = (): void => {
    paused = true;
    current.pause();
  };
  return { id: first.id, done: follow(), pause };
}
