import { createSemaphore } from "@dogged/scheduler";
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

export default async function benchmark(): Promise<Measurement[]> {
  return [await semaphore()];
}
