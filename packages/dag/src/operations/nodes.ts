import {
  defineOperation,
  loadRun,
  pathWithin,
  type Review,
  runIdSchema,
  runPaths,
  steeredText,
  steeringShape,
  totalTokens,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import { type DagData, type DagInput, type NodeRecord, own } from "../run/state.js";
import { detailsOf } from "./report.js";

export interface GraphEntry {
  readonly id: string;
  readonly kind: string;
  readonly needs: readonly string[];
}

export interface NodeDetail
  extends Pick<NodeRecord, "status" | "reason" | "message" | "hint" | "output" | "changed" | "origin"> {
  readonly tokens: number;
  readonly cost?: number | undefined;
  /** Some of the cost is an estimate. */
  readonly estimated?: boolean | undefined;
  readonly role?: string | undefined;
  readonly review?: Review | undefined;
  /** The run that it started. */
  readonly child?: string | undefined;
  /** For `artifact`. Those of a reused node belong to the run `origin`. */
  readonly files: { readonly [Name in "prompt" | "answer" | "patch"]?: string | undefined };
}

const READ = { runField: "id", readOnly: true, callers: ["person", "step", "page"], command: false } as const;

function assertWorkflow({ id, kind }: { id: string; kind: string }): void {
  if (kind === "dag") return;
  throw new DoggedError("not-a-workflow", `Run ${id} is a ${kind}, and has no nodes.`, {
    hint: `${PROGRAM} report ${id}`,
  });
}

export const graph = defineOperation({
  name: "graph",
  description: "The top-level nodes of a DAG's run and what each needs, in the order of its file.",
  input: z.strictObject({ id: runIdSchema }),
  ...READ,
  async run({ id }, { runtime }): Promise<GraphEntry[]> {
    const { state, input } = await loadRun(runtime.host, id);
    assertWorkflow(state);
    return (input as DagInput).graph.nodes.map(({ id, kind, needs = [] }) => ({ id, kind, needs }));
  },
});

export const node = defineOperation({
  name: "node",
  description: "One node of a DAG's run in full.",
  input: z.strictObject({ id: runIdSchema, node: z.string().min(1) }),
  ...READ,
  async run({ id, node: name }, { runtime }): Promise<NodeDetail> {
    const state = await runtime.state(id);
    assertWorkflow(state);
    const record = own((state.data as DagData).nodes, name);
    if (!record) {
      throw new DoggedError("unknown-node", `Run ${state.id} has no node ${JSON.stringify(name.slice(0, 200))}.`, {
        hint: `${PROGRAM} status ${state.id}`,
      });
    }
    const { status, reason, message, hint, output, changed, origin, usage } = record;
    const { files, role, child, review } = detailsOf(record);
    const folder = runPaths(runtime.host.project, origin ?? state.id).artifacts;
    return {
      ...{ status, reason, message, hint, output, changed, origin, role, child, review },
      tokens: usage ? totalTokens(usage) : 0,
      cost: usage?.cost,
      estimated: usage?.estimated,
      files: Object.fromEntries(Object.entries(files).map(([name, path]) => [name, path && pathWithin(folder, path)])),
    };
  },
});

export const cancelNode = defineOperation({
  name: "cancelNode",
  description: "End one node of a workflow, and let the others go on. The nodes that need it are skipped.",
  input: z.strictObject({ ...steeringShape, node: z.string().min(1) }),
  runField: "id",
  callers: ["person", "step"],
  command: { group: "Steer a run", args: ["id", "node"], examples: ["cancel-node last reviews/3"] },
  run: ({ id, node, requestId }, { steer }) => steer(id, { type: "cancel-node", node }, requestId),
  render: (view, { node }) => steeredText(`${node} is cancelled`, view),
});
