import { type Host, reviewSchema } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import { z } from "zod";
import { canonical, type GraphNode, hashOf, nodeFinder } from "../graph.js";
import { type DagInput, type NodeRecord, own, parentOf, withParents } from "../run/state.js";
import { isWritingAgent, loadDagRun, type StoredRun } from "./dag-run.js";
import { feedbackFrom, type Remark } from "./feedback.js";
import { withoutMachinePaths } from "./scrub.js";

const MOST_ANCESTORS = 5;
const SAFE_ID = /^[A-Za-z0-9][\w.-]{0,63}$/;

/** `first` and its ancestors, nearest first. A cycle, an unsafe id or a run that cannot be had ends the walk. */
export async function walkLineage<Run>(
  first: Run,
  linksOf: (run: Run) => { readonly id: string; readonly parent: string | undefined },
  load: (id: string) => Promise<Run | undefined>,
): Promise<Run[]> {
  const runs: Run[] = [];
  const seen = new Set<string>();
  for (let run: Run | undefined = first; run; ) {
    const { id, parent } = linksOf(run);
    runs.push(run);
    seen.add(id);
    const follows = runs.length <= MOST_ANCESTORS && parent !== undefined && SAFE_ID.test(parent) && !seen.has(parent);
    run = follows ? await load(parent) : undefined;
  }
  return runs;
}

/** Whether a later round of a `repeat` has taken the record's place. */
function isOutdated(id: string, records: Readonly<Record<string, NodeRecord>>): boolean {
  return withParents(id).some((pass) => {
    const { rounds } = own(records, parentOf(pass))?.details ?? {};
    return rounds !== undefined && pass !== `${parentOf(pass)}/${rounds}`;
  });
}

function remarkOf(id: string, record: NodeRecord, node: GraphNode): Remark | undefined {
  const { status, reason, message = "", details = {}, changed = [] } = record;
  const review = reviewSchema.safeParse(details.review).data;
  if (review) return { type: "review", node: id, review };
  // A node that waits, as for a larger budget, is pending or blocked, and has a reason.
  if (node.body || !reason || !["failed", "pending", "blocked"].includes(status)) return undefined;
  if (node.kind === "run" || reason === "check-failed") {
    return status === "failed" ? { type: "check", node: id, output: message } : undefined;
  }
  if (!isWritingAgent(node)) return undefined;
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const ending = { stopReason: text(details.stopReason), stderr: text(details.stderr) };
  return { type: "failure", node: id, reason, message, writes: changed.length, ...ending };
}

function remarksOf({ state, input }: StoredRun): Remark[] {
  const find = nodeFinder(input.graph);
  const { nodes } = state.data;
  return Object.entries(nodes).flatMap(([id, record]) => {
    const node = record.reason || record.details?.review ? find(id) : undefined;
    return (node && !isOutdated(id, nodes) && remarkOf(id, record, node)) || [];
  });
}

const wordsSchema = z
  .object({ prompt: z.unknown().optional(), goal: z.unknown().optional() })
  .catch({})
  .transform(({ prompt, goal }) => prompt ?? goal);

/** What the agents are asked to do: the arguments, the requirements, and the words of the prompts. */
function taskOf({ args, specs, graph }: DagInput): string {
  const wordsOf = ({ spec, body }: GraphNode): unknown[] =>
    body ? body.nodes.flatMap(wordsOf) : [wordsSchema.parse(spec)].filter(Boolean);
  return hashOf([canonical(args), Object.keys(specs).sort(), graph.nodes.flatMap(wordsOf).sort()]);
}

/** What is left unresolved in `parent` and its ancestors, for the agents of a run with this input. */
export async function feedbackFor(host: Host, parent: StoredRun, input: DagInput): Promise<string | undefined> {
  const load = (id: string): Promise<StoredRun | undefined> =>
    loadDagRun(host, id).catch((error: unknown) => {
      if (!isDoggedError(error)) throw error;
      if (error.code !== "unknown-run") host.warn(`No feedback is taken from run ${id}: ${error.message}`);
      return undefined;
    });
  const runs = await walkLineage(parent, (run) => ({ id: run.state.id, parent: run.input.lineage?.[0] }), load);
  const task = taskOf(input);
  const machine = { root: parent.state.root, folders: [host.project.home, host.env.HOME ?? ""].filter(Boolean) };
  return feedbackFrom(
    runs.map((run) => ({ id: run.state.id, remarks: remarksOf(run), taskChanged: taskOf(run.input) !== task })),
    (text) => withoutMachinePaths(host.redact(text), machine),
  );
}
