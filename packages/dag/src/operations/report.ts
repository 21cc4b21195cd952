import {
  loadRun,
  orDamage,
  projectPaths,
  type ReportDetails,
  type ReportEntry,
  type Runtime,
  readArtifacts,
  reviewSchema,
  totalTokens,
} from "@dogged/core";
import { z } from "zod";
import { type Graph, nodeFinder } from "../graph.js";
import { type DagData, type DagInput, type NodeRecord, topNodeOf } from "../run/state.js";

/** A larger graph is of no use as a picture, and Mermaid refuses to draw it. */
const MOST_DRAWN = 200;

const FILLS: Readonly<Record<string, string>> = { succeeded: "#d3f2d8", failed: "#f9d4d4", skipped: "#e8e8e8" };

const text = z.string().optional().catch(undefined);
/** A plugin's node may use these names for something else. */
const detailsSchema = z.object({
  attempts: z.number().optional().catch(undefined),
  role: text,
  skills: z.array(z.string()).optional().catch(undefined),
  review: reviewSchema.optional().catch(undefined),
  child: text,
  files: z.object({ prompt: text, answer: text, patch: text }).catch({}),
});

export const detailsOf = ({ details = {} }: NodeRecord): z.infer<typeof detailsSchema> => detailsSchema.parse(details);

function mermaidOf({ nodes }: Graph, data: DagData): string | undefined {
  if (nodes.length > MOST_DRAWN) return undefined;
  // Numbered, as a node's own name may be a word of Mermaid's, such as `end`.
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const boxes = nodes.map(({ id }) => {
    const status = data.nodes[id]?.status ?? "pending";
    return `${names.get(id)}["${id}: ${status}"]${status in FILLS ? `:::${status}` : ""}`;
  });
  const arrows = nodes.flatMap(({ id, needs = [] }) => needs.map((need) => `${names.get(need)} --> ${names.get(id)}`));
  const styles = Object.entries(FILLS).map(([status, fill]) => `classDef ${status} fill:${fill},color:#000`);
  return ["flowchart TD", ...boxes, ...arrows, ...styles].join("\n  ");
}

export async function reportNodes(runtime: Runtime, { id }: { id: string }): Promise<ReportDetails> {
  const data = (await runtime.state(id)).data as DagData;
  const { value: loaded, damaged } = await orDamage(loadRun(runtime.host, id));
  const input = loaded?.input as DagInput | undefined;
  const find = input && nodeFinder(input.graph);
  const places = new Map(input?.graph.nodes.map((node, index) => [node.id, index]));
  const placeOf = (node: string): number => places.get(topNodeOf(node)) ?? 0;
  const nodes: Record<string, ReportEntry> = {};
  for (const [node, record] of Object.entries(data.nodes).sort(([a], [b]) => placeOf(a) - placeOf(b))) {
    const { status, reason: category, message, output, origin, usage, changed = [] } = record;
    const { startedAt, endedAt = startedAt, reopened = 0 } = record;
    const { attempts = startedAt === undefined ? 0 : 1, files, ...facts } = detailsOf(record);
    const asked = data.approvals.filter((approval) => approval.node === node);
    const [kind, approvals] = [find?.(node)?.kind, asked.length > 0 ? asked : undefined];
    nodes[node] = {
      ...{ status, kind, category, message, attempts: reopened + attempts, timeMs: (endedAt ?? 0) - (startedAt ?? 0) },
      ...{
        tokens: usage ? totalTokens(usage) : 0,
        cost: usage?.cost,
        estimated: usage?.estimated,
        changed,
        ...facts,
        output,
        approvals,
        origin,
      },
      artifacts: await readArtifacts(files, projectPaths(runtime.host.project).runs),
    };
  }
  return { nodes, mermaid: input && mermaidOf(input.graph, data), ...(damaged && { damaged: [damaged] }) };
}
