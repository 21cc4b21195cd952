import { createReadyQueue, createSemaphore, type GraphNode } from "@dogged/scheduler";
import pLimit from "p-limit";
import { compare, type Measurement } from "./benchmark.js";

const TASKS = 1_000_000;
const PRODUCERS = 64;
const SLOTS = 8;

async function produce(run: (task: () => Promise<void>) => Promise<void>): Promise<void> {
  let finished = 0;
  const task = async (): Promise<void> => {
    finished++;
  };
  const producer = async (): Promise<void> => {
    for (let sent = 0; sent < TASKS / PRODUCERS; sent++) await run(task);
  };
  await Promise.all(Array.from({ length: PRODUCERS }, producer));
  if (finished !== TASKS) throw new Error(`Only ${finished} of ${TASKS} tasks ran.`);
}

async function semaphore(): Promise<Measurement> {
  const { oursMs, baselineMs } = await compare(
    5,
    () => produce(createSemaphore(SLOTS).run),
    () => produce(pLimit(SLOTS)),
  );
  return {
    work: `semaphore, 1M tasks from ${PRODUCERS} producers through ${SLOTS} slots`,
    ours: `${oursMs.toFixed(0)} ms`,
    baseline: `p-limit ${baselineMs.toFixed(0)} ms`,
    result: `${(baselineMs / oursMs).toFixed(2)}×`,
    target: "≥ 1.5×",
    met: baselineMs / oursMs >= 1.5,
  };
}

/** A chain with a leaf on every link, so that the longest and the shortest paths are ready together. */
function comb(size: number): GraphNode[] {
  return Array.from({ length: size }, (_, node) => ({
    id: `n${node}`,
    needs: node === 0 ? [] : [`n${node - 2 + (node % 2)}`],
  }));
}

async function drain(nodes: readonly GraphNode[], times: number): Promise<void> {
  for (let pass = 0; pass < times; pass++) {
    const queue = createReadyQueue(nodes);
    for (let node = queue.take(); node; node = queue.take()) queue.complete(node.id);
    if (queue.remaining > 0) throw new Error(`${queue.remaining} nodes were never handed out.`);
  }
}

async function readyQueue(): Promise<Measurement> {
  const [large, small] = [comb(100_000), comb(10_000)];
  const { oursMs, baselineMs } = await compare(
    11,
    () => drain(large, 1),
    () => drain(small, 10),
  );
  const ratio = oursMs / (baselineMs / 10);
  return {
    work: "ready queue, build and drain 100,000 nodes",
    ours: `${oursMs.toFixed(1)} ms`,
    baseline: `10,000 nodes ${(baselineMs / 10).toFixed(1)} ms`,
    result: `${ratio.toFixed(1)}×`,
    target: "≤ 12×",
    met: ratio <= 12,
  };
}

export default async function benchmark(): Promise<Measurement[]> {
  return [await semaphore(), await readyQueue()];
}
