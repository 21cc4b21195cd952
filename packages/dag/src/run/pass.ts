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

class FinishedPass implements Pass {
  readonly result: NodeResult;
  private readonly engine: Engine;
  private readonly frame: Frame;

  constructor(engine: Engine, frame: Frame, waiting: Outcome | undefined) {
    this.engine = engine;
    this.frame = frame;
    this.result = waiting ? { status: "waiting", outcome: waiting } : this.conclude();
  }

  nodes(): Record<string, unknown> {
    return Object.fromEntries(this.frame.graph.nodes.map(({ id }) => [id, resultOf(this.recordOf(id))]));
  }

  feedback(): string {
    const failed = this.frame.graph.nodes.filter(({ id }) => this.recordOf(id).status === "failed");
    const room = Math.floor(LONGEST_FEEDBACK / failed.length);
    const name = (id: string): string => (this.frame.graph.single ? "It" : id);
    return failed
      .map(({ id }) => `## ${name(id)} failed\n\n${clipTail(this.recordOf(id).message ?? "", room)}`)
      .join("\n\n");
  }

  /** Where nodes write, their words are left out: an agent never says the same thing twice. */
  fingerprint(): string {
    const { nodes } = this.frame.graph;
    const writes = nodes.some(({ workspace }) => workspace === "exclusive");
    const facts = nodes.map(({ id }) => {
      const { status, output, spans, changed } = this.recordOf(id);
      return [status, spans?.at(-1)?.after ?? changed, writes ? null : output];
    });
    return hashOf(facts);
  }

  evaluate(expression: string): unknown {
    return evaluate(parseBare(expression), lookupIn(this.frame, this.engine.data));
  }

  private recordOf(id: string): NodeRecord {
    return this.engine.recordOf(idIn(this.frame, id));
  }

  private output(): unknown {
    const { id, graph } = this.frame;
    if (graph.single) return this.recordOf("do").output ?? null;
    return id === ""
      ? undefined
      : Object.fromEntries(graph.nodes.map((node) => [node.id, this.recordOf(node.id).output ?? null]));
  }

  private conclude(): NodeResult {
    const { frame } = this;
    const unmet = frame.graph.nodes.map(({ id }) => idIn(frame, id)).filter((id) => !isMet(this.engine.recordOf(id)));
    if (unmet.length === 0) {
      try {
        const { output } = frame.graph;
        return {
          status: "succeeded",
          output: output ? render(output, lookupIn(frame, this.engine.data)) : this.output(),
        };
      } catch (error) {
        return failureFrom(error);
      }
    }
    const failed = unmet.filter((id) => this.engine.recordOf(id).status !== "skipped");
    const records = failed.map((id) => this.engine.recordOf(id));
    const permanent = records.some(({ reason, details }) => details?.permanent || reason === "cancelled");
    const { reason = "failed", message = "It was cancelled.", hint } = records[0] ?? {};
    const alike = failed.filter((_, index) => records[index]?.message === records[0]?.message);
    return {
      ...{ status: "failed", reason, hint, output: this.output() },
      message: `${listed(alike)}: ${message}`,
      permanent,
      passes: [frame.graph.single ? `${frame.id}/.` : frame.id],
    };
  }
}

export async function runPass(engine: Engine, batches: Batches, frame: Frame): Promise<Pass> {
  if (frame.id !== "") {
    const nodes = frame.graph.nodes.map(({ id }) => idIn(frame, id)).filter((id) => !own(engine.data.nodes, id));
    if (nodes.length > 0) engine.run.record({ type: "nodes.added", nodes });
  }
  return new FinishedPass(engine, frame, await runNodes(engine, batches, frame));
}
