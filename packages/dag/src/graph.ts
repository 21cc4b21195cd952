import { hash } from "node:crypto";
import type { Profile, WorkspaceUse } from "@dogged/core";

/** A node as it is frozen in a run. What is absent has its default. */
export interface GraphNode {
  readonly id: string;
  readonly kind: string;
  readonly spec?: unknown;
  readonly needs?: readonly string[] | undefined;
  /** A hash of all that defines it: its fields, its role, skills and specs, and its body. */
  readonly definition: string;
  /** How many nodes lie on the longest path from it to the end, itself included. */
  readonly rank: number;
  /** For a group, the most that a node inside needs. */
  readonly workspace: WorkspaceUse;
  readonly passive?: true | undefined;
  readonly batch?: string | undefined;
  /** The most agent calls, retries included; `null` if that cannot be known. */
  readonly calls?: number | null | undefined;
  /** The values from outside that its templates and conditions read, such as `nodes.plan.output`. */
  readonly uses?: readonly string[] | undefined;
  readonly if?: string | undefined;
  readonly retry?: { readonly times: number; readonly delayMs: number } | undefined;
  readonly timeoutMs?: number | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly reads?: readonly string[] | undefined;
  readonly writes?: readonly string[] | undefined;
  readonly isolate?: { readonly setup?: string | undefined; readonly copy?: string[] | undefined } | undefined;
  readonly allowFailure?: true | undefined;
  readonly external?: true | undefined;
  readonly alwaysRun?: true | undefined;
  /** Keys of `Workflow.specs`. */
  readonly specs?: readonly string[] | undefined;
  readonly strict?: true | undefined;
  /** The `verify` node beside it that judges its work. */
  readonly verifiedBy?: string | undefined;
  readonly body?: Graph | undefined;
}

export interface Graph {
  /** In the order of the file. */
  readonly nodes: readonly GraphNode[];
  /** It is one node, written under `do`. */
  readonly single?: true | undefined;
  /** Only a whole file has these: its arguments' defaults. Its nodes see no names from outside. */
  readonly args?: Readonly<Record<string, string>> | undefined;
  readonly output?: string | undefined;
}

export interface Requirement {
  readonly id: string;
  readonly text: string;
}

/** A requirements file as it was when the run began. */
export interface FrozenSpec {
  readonly path: string;
  readonly text: string;
  readonly requirements: readonly Requirement[];
}

/** A checked workflow, with everything that it names looked up. */
export interface Workflow {
  readonly name: string;
  readonly description?: string | undefined;
  /** An absolute path, or the name of a shipped workflow. */
  readonly file: string;
  /** Of the file's text. */
  readonly hash: string;
  /** It and the workflows and scripts that it names, each as `file` is given. */
  readonly sources: readonly string[];
  readonly graph: Graph;
  readonly concurrency: number;
  readonly coalesce: boolean;
  /** How often the run may rerun itself from a failure. */
  readonly recover: number;
  /** By hash. */
  readonly profiles: Readonly<Record<string, Profile>>;
  readonly specs: Readonly<Record<string, FrozenSpec>>;
}

export function hashOf(value: unknown): string {
  return hash("sha256", JSON.stringify(value)).slice(0, 20);
}

/** The same for values that differ only in the order of keys and lists, or in spelling out a default. */
export function canonical(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value === false ? undefined : value;
  const entries = Array.isArray(value)
    ? [...new Set(value)].sort()
    : Object.entries(value)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, inner]) => [key, canonical(inner)])
        .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? entries : undefined;
}

/** Every node, those inside groups included. */
export function* allNodes(graph: Graph): Generator<GraphNode> {
  for (const node of graph.nodes) {
    yield node;
    if (node.body) yield* allNodes(node.body);
  }
}

/** `Infinity` if that cannot be known. */
export function mostCalls(graph: Graph): number {
  return graph.nodes.reduce((sum, { calls = 0 }) => sum + (calls ?? Infinity), 0);
}

/** Finds a node of a run, such as `build/2/verify`, in the graph. */
export function nodeFinder(graph: Graph): (id: string) => GraphNode | undefined {
  const indexes = new Map<Graph, Map<string, GraphNode>>();
  const child = (parent: Graph, id: string | undefined): GraphNode | undefined => {
    if (!indexes.has(parent)) indexes.set(parent, new Map(parent.nodes.map((node) => [node.id, node])));
    return indexes.get(parent)?.get(id ?? "");
  };
  return (id) => {
    const names = id.split("/");
    let node = child(graph, names.shift());
    while (node?.body && names.length > 0) {
      // Only a group's passes have names; an included file has one pass.
      if (!node.body.args) names.shift();
      node = child(node.body, node.body.single ? "do" : names.shift());
    }
    return names.length === 0 ? node : undefined;
  };
}
