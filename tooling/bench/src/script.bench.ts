import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentDriver, createRuntime, type Executor, findProject, NO_USAGE, type Runtime } from "@dogged/core";
import { scriptPlugin } from "@dogged/script";
import { type Benchmark, compare, type Measurement } from "./benchmark.js";

const ROUNDS = 5;
const TARGET = 12;

const SHAPES = {
  "in a row": "for (let i = 0; i < count; i++) await ask(i);",
  "at once, all identical": "await Promise.all(Array.from({ length: count }, () => ask(0)));",
};

const unused = (): never => {
  throw new Error("The benchmark starts no process.");
};

const driver: AgentDriver = {
  name: "instant",
  capabilities: {
    ...{ model: false, readOnly: true, noTools: true, conversation: false, mcp: false },
    ...{ tokens: "none", cost: "none", toolEvents: false, modelTurns: false },
  },
  unavailable: async () => undefined,
  launch: unused,
  reader: unused,
};

const executor: Executor = {
  async agent({ prompt }): ReturnType<Executor["agent"]> {
    const now = Date.now();
    return { outcome: "ok", text: prompt, usage: NO_USAGE, toolCalls: {}, stderr: "", startedAt: now, endedAt: now };
  },
  command: unused,
  close: async () => undefined,
};

/** Makes `count` calls and parks the run at an approval. The function that it gives replays the run up to there. */
async function record(runtime: Runtime, file: string, count: number): Promise<() => Promise<void>> {
  const request = { file, args: { count: `${count}` }, agent: "instant", concurrency: 64 };
  const { id, done } = await runtime.start({
    kind: "script",
    request,
    executor: "instant",
    limits: { maxCalls: count },
  });
  await done;
  return async () => {
    const { status, calls, result } = await (await runtime.resume(id)).done;
    if (status !== "awaiting-approval" || calls !== count || result !== count) {
      throw new Error(`The replay of ${count} calls ended ${status}, with ${calls} calls and ${result} answers.`);
    }
  };
}

const benchmark: Benchmark = async (directory) => {
  const root = join(directory, "project");
  mkdirSync(root);
  const env = { DOGGED_HOME: join(directory, "home"), DOGGED_MAX_WORKERS: "64" };
  const instant = {
    name: "instant",
    drivers: [driver],
    executors: [{ name: "instant", create: (): Executor => executor }],
  };
  const runtime = createRuntime({ project: await findProject(root, env), plugins: [scriptPlugin, instant], env });
  const measurements: Measurement[] = [];
  for (const [shape, body] of Object.entries(SHAPES)) {
    const file = join(directory, `flow-${measurements.length}.ts`);
    writeFileSync(
      file,
      `export default async (ctx) => {
        const count = Number(ctx.args.count);
        let answers = 0;
        const ask = async (i) => { if ((await ctx.agent({ prompt: "Item " + i, readOnly: true })).ok) answers++; };
        ${body}
        ctx.setResult(answers);
        await ctx.approval("Go on?");
      }`,
    );
    const [large, small] = [await record(runtime, file, 10_000), await record(runtime, file, 1000)];
    const { oursMs, baselineMs } = await compare(ROUNDS, large, small);
    measurements.push({
      work: `Resume a script and replay 10,000 agent calls ${shape}`,
      ours: `${oursMs.toFixed(0)} ms`,
      baseline: `1,000 calls: ${baselineMs.toFixed(0)} ms`,
      result: `${(oursMs / baselineMs).toFixed(1)}×`,
      target: `at most ${TARGET}×`,
      met: oursMs <= TARGET * baselineMs,
    });
  }
  return measurements;
};

export default benchmark;
