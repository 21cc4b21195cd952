import { clipTail, listed, type NodeResult, type Outcome, type Pass } from "@dogged/core";
import { createReadyQueue } from "@dogged/scheduler";
import { evaluate } from "../expression/evaluate.js";
import { parseBare, render } from "../expression/template.js";
import { type GraphNode, hashOf } from "../graph.js";
import type { Batches } from "./batches.js";
import type { Engine } from "./engine.js";
import { type Frame, idIn, lookupIn, resultOf } from "./frame.js";
import { failureFrom, runNode } from "./run-node.js";
import { isSettled, type NodeRecord, own } from "./state.js";

const URGENCY: readonly Outcome["status"][] = ["awaiting-approval", "blocked", "budget-limited", "paused"];
const LONGEST_FEEDBACK = 12_000;

/** Of two reasons to wait, the one that a person should hear of first. */
export function moreUrgent(a: Outcome | undefined, b: Outcome): Outcome {
  return a && URGENCY.indexOf(a.status) >= URGENCY.indexOf(b.status) ? a : b;
}

/** Whether the nodes that need this one may run. */
function isMet({ status, reason, allowed }: NodeRecord): boolean {
  return (
    status === "succeeded" ||
    (status === "skipped" && reason === "condition") ||
    (status === "failed" && allowed === true)
  );
}

/** Starts each node as its needs are met. Gives an outcome if some must wait for a resume. */
function runNodes(engine: Engine, batches: Batches, frame: Frame): Promise<Outcome | undefined> {
  const queue = createReadyQueue(frame.graph.nodes);
  let waiting: Outcome | undefined;
  let running = 0;
  return new Promise((resolve, reject) => {
    function settle({ id }: GraphNode, outcome: Outcome | undefined): void {
      running--;
      if (outcome) waiting = moreUrgent(waiting, outcome);
      else if (isMet(engine.recordOf(idIn(frame, id)))) queue.complete(id);
      else {
        const lost = queue.fail(id).map((node) => idIn(frame, node.id));
        const nodes = lost.filter((node) => !isSettled(engine.recordOf(node).status));
        if (nodes.length > 0) engine.run.record({ type: "nodes.skipped", nodes, because: idIn(frame, id) });
      }
      launch();
    }
    function launch(): void {
      while (running < engine.window) {
        const node = queue.take();
        if (!node) break;
        running++;
        runNode(engine, batches, node, frame).then(settle.bind(undefined, node)).catch(reject);
      }
      if (running === 0) resolve(waiting);
    }
    launch();
  });
}

function outputOf(engine: Engine, frame: Frame): unknown {
  const of = (id: string): unknown => engine.recordOf(idIn(frame, id)).output ?? null;
  if (frame.graph.single) return of("do");
  return frame.id === "" ? undefined : Object.fromEntries(frame.graph.nodes.map(({ id }) => [id, of(id)]));
}

function conclude(engine: Engine, frame: Frame): NodeResult {
  const { nodes, output: template, single } = frame.graph;
  const output = outputOf(engine, frame);
  const unmet = nodes.map(({ id }) => idIn(frame, id)).filter((id) => !isMet(engine.recordOf(id)));
  if (unmet.length === 0) {
    try {
      return { status: "succeeded", output: template ? render(template, lookupIn(frame, engine.data)) : output };
    } catch (error) {
      return failureFrom(error);
    }
  }
  const failed = unmet.filter((id) => engine.recordOf(id).status !== "skipped");
  const records = failed.map((id) => engine.recordOf(id));
  const permanent = records.some(({ reason, details }) => details?.permanent || reason === "cancelled");
  const { reason = "failed", message = "It was cancelled.", hint } = records[0] ?? {};
  const alike = failed.filter((_, index) => records[index]?.message === records[0]?.message);
  const passes = [single ? `${frame.id}/.` : frame.id];
  return { status: "failed", reason, hint, output, message: `${listed(alike)}: ${message}`, permanent, passes };
}

export async function runPass(engine: Engine, batches: Batches, frame: Frame): Promise<Pass> {
  const { nodes, single } = frame.graph;
  if (frame.id !== "") {
    const added = nodes.map(({ id }) => idIn(frame, id)).filter((id) => !own(engine.data.nodes, id));
    if (added.length > 0) engine.run.record({ type: "nodes.added", nodes: added, item: frame.item });
  }
  const outcome = await runNodes(engine, batches, frame);
  const records = (): [string, NodeRecord][] => nodes.map(({ id }) => [id, engine.recordOf(idIn(frame, id))]);
  return {
    result: outcome ? { status: "waiting", outcome } : conclude(engine, frame),
    nodes: () => Object.fromEntries(records().map(([id, record]) => [id, resultOf(record)])),
    feedback(): string {
      const failed = records().filter(([, { status }]) => status === "failed");
      const room = Math.floor(LONGEST_FEEDBACK / failed.length);
      return failed
        .map(([id, { message = "" }]) => `## ${single ? "It" : id} failed\n\n${clipTail(message, room)}`)
        .join("\n\n");
    },
    /** Where nodes write, their words are left out: an agent never says the same thing twice. */
    fingerprint(): string {
      const writes = nodes.some(({ workspace }) => workspace === "exclusive");
      const facts = records().map(([, { status, output, spans, changed }]) => {
        return [status, spans?.at(-1)?.after ?? changed, writes ? null : output];
      });
      return hashOf(facts);
    },
    evaluate: (expression) => evaluate(parseBare(expression), lookupIn(frame, engine.data)),
  };
}
