import { type PlanInput, type PlanNode, planRerun } from "@dogged/dag-rerun-planner";
import { compare, type Measurement } from "./benchmark.js";

type Shape = (node: number) => Pick<PlanNode, "needs" | "reads" | "writes">;

const LAYER_WIDTH = 50;

function previous(node: number): string[] {
  return node === 0 ? [] : [`n${node - 1}`];
}

/** Node `n` always changes `src/mN/index.ts`, and every such file has drifted. */
const SHAPES: Record<string, Shape> = {
  "layers with declared reads": (node) => {
    const needs = [node - LAYER_WIDTH, node - LAYER_WIDTH - 1].filter((need) => need >= 0);
    return {
      needs: needs.map((need) => `n${need}`),
      reads: ["package.json", ...needs.map((need) => `src/m${need}/**/*.ts`)],
      writes: [`src/m${node}/**`],
    };
  },
  "a chain that reads what its ancestors write": (node) => ({ needs: previous(node), writes: [`src/m${node}/**`] }),
  "a chain that all reads and writes src/**": (node) => ({
    needs: previous(node),
    reads: ["src/**"],
    writes: ["src/**"],
  }),
};

function inputOf(shape: Shape, size: number): PlanInput {
  const numbers = Array.from({ length: size }, (_, node) => node);
  const input: PlanInput = {
    nodes: numbers.map((node) => ({ id: `n${node}`, definition: "1", ...shape(node) })),
    records: numbers.map((node) => ({
      id: `n${node}`,
      outcome: "succeeded",
      definition: "1",
      changed: [`src/m${node}/index.ts`],
    })),
    drift: numbers.map((node) => ({ path: `src/m${node}/index.ts` })),
  };
  // As if read from a journal: flat strings, none shared.
  return JSON.parse(JSON.stringify(input));
}

async function plan(input: PlanInput, times: number): Promise<void> {
  for (let pass = 0; pass < times; pass++) {
    const { ok, drift } = planRerun(input);
    if (!ok || drift.length !== input.nodes.length) throw new Error("The benchmark's plan is blocked or incomplete.");
  }
}

export default async function benchmark(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [large, small] = [inputOf(shape, 10_000), inputOf(shape, 1000)];
    await plan(small, 10);
    // Ten small plans to a round, so that both sides are as long and meet as much garbage collection.
    const { oursMs, baselineMs } = await compare(
      15,
      () => plan(large, 1),
      () => plan(small, 10),
    );
    const ratio = oursMs / (baselineMs / 10);
    measurements.push({
      work: `rerun plan, 10,000 nodes × 10,000 drifted paths: ${name}`,
      ours: `${oursMs.toFixed(1)} ms`,
      baseline: `1,000 × 1,000 ${(baselineMs / 10).toFixed(1)} ms`,
      result: `${ratio.toFixed(1)}×`,
      target: "≤ 12×",
      met: ratio <= 12,
    });
  }
  return measurements;
}
