import { execFile } from "node:child_process";
import { closeSync, fdatasyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { z } from "zod";
import { type Benchmark, compare, type Measurement, median } from "./benchmark.js";
import { noOpRun } from "./no-op-run.js";

const FAN_OUT = fileURLToPath(new URL("./step-fan-out-main.js", import.meta.url));
const costSchema = z.object({ ms: z.number(), megabytes: z.number() });

async function chain(directory: string): Promise<Measurement> {
  const steps = 1000;
  const run = await noOpRun(directory);
  const fd = openSync(join(directory, "bare.jsonl"), "a");
  const bare = async (): Promise<void> => {
    for (let index = 0; index < 2 * steps; index++) {
      writeSync(fd, `${JSON.stringify({ type: index % 2 ? "finished" : "started", step: `step-${index >> 1}` })}\n`);
      fdatasyncSync(fd);
    }
  };
  const { oursMs, baselineMs } = await compare(9, () => run({ steps, together: false }), bare);
  closeSync(fd);
  return {
    work: "a run of 1,000 no-op steps in a chain",
    ours: `${oursMs.toFixed(0)} ms`,
    baseline: `${baselineMs.toFixed(0)} ms (a bare log that syncs two events per step)`,
    result: `${(oursMs / baselineMs).toFixed(2)}×`,
    target: "≤ 2×",
    met: oursMs <= 2 * baselineMs,
  };
}

async function fanOutCost(directory: string, steps: number): Promise<z.infer<typeof costSchema>> {
  const costs: z.infer<typeof costSchema>[] = [];
  for (let round = 0; round < 3; round++) {
    const { stdout } = await promisify(execFile)(process.execPath, [FAN_OUT, directory, String(steps)]);
    costs.push(costSchema.parse(JSON.parse(stdout)));
  }
  return { ms: median(costs.map(({ ms }) => ms)), megabytes: median(costs.map(({ megabytes }) => megabytes)) };
}

async function fanOut(directory: string): Promise<Measurement> {
  const one = await fanOutCost(directory, 1);
  const many = await fanOutCost(directory, 10_000);
  return {
    work: "a run of 10,000 no-op steps, all asked for at once",
    ours: `${many.ms.toFixed(0)} ms, ${many.megabytes.toFixed(0)} MB`,
    baseline: `${one.ms.toFixed(0)} ms, ${one.megabytes.toFixed(0)} MB (a run of one step)`,
    result: `${many.megabytes.toFixed(0)} MB`,
    target: "< 150 MB",
    met: many.megabytes < 150,
  };
}

const runtime: Benchmark = async (directory) => [await chain(directory), await fanOut(directory)];

export default runtime;
