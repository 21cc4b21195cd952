import { loadRun, pathWithin, type Review, reviewSchema, runPaths, totalTokens } from "@dogged/core";
import type { DagData, DagInput, NodeRecord } from "@dogged/dag";
import { DoggedError } from "@dogged/errors";
import { z } from "zod";
import { defineOperation, runIdSchema } from "../operation.js";

export interface GraphEntry {
  readonly id: string;
  readonly kind: string;
  readonly needs: readonly string[];
}

export interface NodeDetail
  extends Pick<NodeRecord, "status" | "reason" | "message" | "hint" | "output" | "changed" | "origin"> {
  readonly tokens: number;
  readonly cost?: number | undefined;
  readonly role?: string | undefined;
  readonly review?: Review | undefined;
  /** The run that it started. */
  readonly child?: string | undefined;
  /** For `artifact`. Those of a reused node belong to the run `origin`. */
  readonly files: { readonly [Name in "prompt" | "answer" | "patch"]?: string | undefined };
}

const text = z.string().optional().catch(undefined);
/** A plugin's node may use these names for something else. */
const detailsSchema = z.object({
  role: text,
  child: text,
  review: reviewSchema.optional().catch(undefined),
  files: z.object({ prompt: text, answer: text, patch: text }).catch({}),
});

function assertWorkflow({ id, kind }: { id: string; kind: string }): void {
  if (kind === "dag") return;
  throw new DoggedError("not-a-workflow", `Run ${id} is a ${kind}, and has no nodes.`, { hint: `dogged report ${id}` });
}

export const graph = defineOperation({
  name: "graph",
  description: "The top-level nodes of a DAG's run and what each needs, in the order of its file.",
  input: z.strictObject({ id: runIdSchema }),
  async run({ id }, { runtime }): Promise<GraphEntry[]> {
    const { state, input } = await loadRun(runtime.host, await runtime.resolve(id));
    assertWorkflow(state);
    return (input as DagInput).graph.nodes.map(({ id, kind, needs = [] }) => ({ id, kind, needs }));
  },
});

export const node = defineOperation({
  name: "node",
  description: "One node of a DAG's run in full.",
  input: z.strictObject({ id: runIdSchema, node: z.string().min(1) }),
  async run({ id, node: name }, { runtime }): Promise<NodeDetail> {
    const state = await runtime.state(await runtime.resolve(id));
    assertWorkflow(state);
    const { nodes } = state.data as DagData;
    const record = Object.hasOwn(nodes, name) ? nodes[name] : undefined;
    if (!record) {
      throw new DoggedError("unknown-node", `Run ${state.id} has no node ${JSON.stringify(name.slice(0, 200))}.`, {
        hint: `dogged status ${state.id}`,
      });
    }
    const { status, reason, message, hint, output, changed, origin, usage } = record;
    const { files, ...details } = detailsSchema.parse(record.details ?? {});
    const folder = runPaths(runtime.host.project, origin ?? state.id).artifacts;
    return {
      ...{ status, reason, message, hint, output, changed, origin, ...details },
      tokens: usage ? totalTokens(usage) : 0,
      cost: usage?.cost,
      files: Object.fromEntries(Object.entries(files).map(([name, path]) => [name, path && pathWithin(folder, path)])),
    };
  },
});
