import {
  type Approval,
  openPayloads,
  projectPaths,
  type Runtime,
  reviewSchema,
  runPaths,
  totalTokens,
} from "@dogged/core";
import { type DagData, type DagInput, type Graph, type NodeRecord, nodeFinder } from "@dogged/dag";
import { z } from "zod";
import { orDamage, type ReportEntry, type RunReport, readArtifacts } from "./report.js";

/** A larger graph is of no use as a picture, and Mermaid refuses to draw it. */
const MOST_DRAWN = 200;

const FILLS: Readonly<Record<string, string>> = { succeeded: "#d3f2d8", failed: "#f9d4d4", skipped: "#e8e8e8" };

/** A plugin's node may use these names for something else. */
const detailsSchema = z.object({
  attempts: z.number().optional().catch(undefined),
  role: z.string().optional().catch(undefined),
  skills: z.array(z.string()).optional().catch(undefined),
  review: reviewSchema.optional().catch(undefined),
  child: z.string().optional().catch(undefined),
});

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

async function entryOf(
  record: NodeRecord,
  kind: string | undefined,
  approvals: Approval[] | undefined,
  runs: string,
): Promise<ReportEntry> {
  const { status, reason: category, message, output, origin, usage, changed = [], details = {} } = record;
  const { startedAt, endedAt = startedAt, reopened = 0 } = record;
  const { attempts = startedAt === undefined ? 0 : 1, ...facts } = detailsSchema.parse(details);
  return {
    ...{ status, kind, category, message, attempts: reopened + attempts, timeMs: (endedAt ?? 0) - (startedAt ?? 0) },
    ...{ tokens: usage ? totalTokens(usage) : 0, cost: usage?.cost, changed, ...facts, output, approvals, origin },
    artifacts: await readArtifacts(details.files, runs),
  };
}

async function inputOf(runtime: Runtime, id: string): Promise<DagInput | undefined> {
  for await (const { event } of runtime.events(id)) {
    return (await openPayloads(runPaths(runtime.host.project, id)).load(Object(event.input))) as DagInput;
  }
  return undefined;
}

export async function reportNodes(
  runtime: Runtime,
  id: string,
): Promise<Pick<RunReport, "nodes" | "mermaid" | "damaged">> {
  const data = (await runtime.state(id)).data as DagData;
  const { value: input, damaged } = await orDamage(inputOf(runtime, id));
  const find = input && nodeFinder(input.graph);
  const places = new Map(input?.graph.nodes.map((node, index) => [node.id, index]));
  const placeOf = (node: string): number => places.get(node.split("/", 1)[0] ?? "") ?? 0;
  const nodes: Record<string, ReportEntry> = {};
  for (const [node, record] of Object.entries(data.nodes).sort(([a], [b]) => placeOf(a) - placeOf(b))) {
    const approvals = data.approvals.filter((approval) => approval.node === node);
    nodes[node] = await entryOf(
      record,
      find?.(node)?.kind,
      approvals.length > 0 ? approvals : undefined,
      projectPaths(runtime.host.project).runs,
    );
  }
  return { nodes, mermaid: input && mermaidOf(input.graph, data), ...(damaged && { damaged: [damaged] }) };
}
