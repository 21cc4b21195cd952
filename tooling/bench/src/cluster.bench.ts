import { join } from "node:path";
import { createFleet, startServer } from "dogged-cluster-tests";
import type { Measurement } from "./benchmark.js";

const NODES = 12;
/** A run takes seconds to start, which no worker can share. With steps as short as that, it would be what is measured. */
const WAIT_S = 10;
const LEAST_SPEED_UP = 3.5;

const nodes = Array.from({ length: NODES }, (_, index) => [
  `n${index}`,
  { run: `sleep ${WAIT_S}; echo done > n${index}`, writes: [`n${index}`], isolate: true },
]);
const FLOW = JSON.stringify({ name: "fan-out", nodes: Object.fromEntries(nodes) });

/** The whole of `dogged run`, with workers that are up already and take one step at a time. */
async function timeRun(directory: string, address: string, workers: number): Promise<number> {
  const fleet = createFleet(join(directory, String(workers)), address);
  try {
    await Promise.all(Array.from({ length: workers }, (_, index) => fleet.worker(`w${index}`, ["--max-workers", "1"])));
    const project = fleet.project("coordinator", { "flow.json": FLOW });
    const start = performance.now();
    const { code, stdout, stderr } = await project.dogged(["run", "flow.json", "--executor", "temporal"]).done;
    const elapsed = performance.now() - start;
    const written = project.git("ls-files", "--others").split("\n").length;
    if (code !== 0 || written !== NODES) throw new Error(`The run wrote ${written} files: ${stdout}${stderr}`);
    return elapsed;
  } finally {
    await fleet.close();
  }
}

export default async function cluster(directory: string): Promise<Measurement[]> {
  const server = await startServer();
  try {
    const one = await timeRun(directory, server.address, 1);
    const four = await timeRun(directory, server.address, 4);
    return [
      {
        work: `${NODES} writing nodes that wait ${WAIT_S} s, on 4 Temporal workers`,
        ours: `${(four / 1000).toFixed(1)} s`,
        baseline: `${(one / 1000).toFixed(1)} s (1 worker)`,
        result: `${(one / four).toFixed(2)}× as fast`,
        target: `≥ ${LEAST_SPEED_UP}×`,
        met: one >= LEAST_SPEED_UP * four,
      },
    ];
  } finally {
    await server.close();
  }
}
