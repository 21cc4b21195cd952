import type { WorkspaceUse } from "@dogged/core";
import { createReadyQueue } from "@dogged/scheduler";
import { type Graph, mostCalls, type Workflow } from "./graph.js";

export interface PlannedNode {
  /** Inside a group, `*` stands for each item or round. */
  readonly id: string;
  readonly kind: string;
  /** Nodes of one stage need nothing of each other. It counts from 1 in each group. */
  readonly stage: number;
  /** How many groups lie around it. */
  readonly depth: number;
  readonly needs: readonly string[];
  readonly workspace: WorkspaceUse | "worktree";
  readonly if?: string | undefined;
  /** The most agent calls; `null` if that cannot be known. */
  readonly calls: number | null;
}

/** What a run of a workflow would do. */
export interface WorkflowPlan {
  readonly name: string;
  readonly file: string;
  /** The top-level nodes, in an order in which they could run. */
  readonly order: readonly string[];
  readonly nodes: readonly PlannedNode[];
  /** Retries included; not the calls that are made again because a provider failed. `null` if that cannot be known. */
  readonly maxCalls: number | null;
}

function* plannedNodes(graph: Graph, prefix: string, depth: number): Generator<PlannedNode> {
  const queue = createReadyQueue(graph.nodes);
  for (let stage = 1; queue.ready > 0; stage++) {
    for (const node of Array.from({ length: queue.ready }, () => queue.take())) {
      if (!node) continue;
      queue.complete(node.id);
      const { kind, needs = [], calls = 0, body } = node;
      const id = graph.single ? prefix.slice(0, -1) : prefix + node.id;
      const workspace = node.isolate ? "worktree" : node.workspace;
      yield { id, kind, stage, depth, needs, workspace, if: node.if, calls };
      if (body) yield* plannedNodes(body, body.args ? `${id}/` : `${id}/*/`, depth + 1);
    }
  }
}

export function planWorkflow({ name, file, graph }: Workflow): WorkflowPlan {
  const nodes = [...plannedNodes(graph, "", 0)];
  const calls = mostCalls(graph);
  const order = nodes.flatMap(({ id, depth }) => (depth === 0 ? [id] : []));
  return { name, file, order, nodes, maxCalls: calls === Infinity ? null : calls };
}
