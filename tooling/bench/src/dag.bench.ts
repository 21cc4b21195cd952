import { execFile } from "node:child_process";
import { closeSync, fdatasyncSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type Measurement, median } from "./benchmark.js";
import { installLangGraph } from "./dag-langgraph.js";

const MAIN = fileURLToPath(new URL("../dist/dag-graph-main.js", import.meta.url));

interface Taken {
  readonly ms: number;
  readonly megabytes: number;
}

async function inProcess(...args: string[]): Promise<Taken> {
  const env = { PATH: process.env.PATH };
  return JSON.parse((await promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 26 })).stdout);
}

function chain(size: number): Record<string, unknown> {
  const node = (index: number): unknown => ({ noop: true, needs: index > 0 ? [`n${index - 1}`] : [] });
  return Object.fromEntries(Array.from({ length: size }, (_, index) => [`n${index}`, node(index)]));
}

function fanOut(size: number): Record<string, unknown> {
  const leaves = Array.from({ length: size }, (_, index) => `n${index}`);
  const middle = Object.fromEntries(leaves.map((id) => [id, { noop: true, needs: ["first"] }]));
  return { first: { noop: true }, ...middle, last: { noop: true, needs: leaves } };
}

/** Timed from reading the file to the closed journal, at the default concurrency. */
async function ours(directory: string, nodes: Record<string, unknown>): Promise<Taken> {
  const own = mkdtempSync(join(directory, "run-"));
  writeFileSync(join(own, "flow.json"), JSON.stringify({ nodes }));
  const taken = await inProcess(MAIN, own, join(own, "flow.json"), String(Object.keys(nodes).length));
  rmSync(own, { recursive: true });
  return taken;
}

function bareLog(directory: string, steps: number): number {
  const start = performance.now();
  const fd = openSync(join(mkdtempSync(join(directory, "bare-")), "log"), "a");
  for (let index = 0; index < 2 * steps; index++) {
    const event = { type: index % 2 ? "finished" : "started", step: `n${index >> 1}`, at: Date.now() };
    writeSync(fd, `${JSON.stringify(event)}\n`);
    fdatasyncSync(fd);
  }
  closeSync(fd);
  return performance.now() - start;
}

const ms = (value: number): string => `${Math.round(value).toLocaleString("en")} ms`;

async function chainOf1000(directory: string): Promise<Measurement> {
  const [oursMs, bareMs]: [number[], number[]] = [[], []];
  for (let round = 0; round < 7; round++) {
    bareMs.push(bareLog(directory, 1000));
    oursMs.push((await ours(directory, chain(1000))).ms);
  }
  const ratio = median(oursMs) / median(bareMs);
  return {
    work: "DAG, chain of 1,000 no-op nodes",
    ours: ms(median(oursMs)),
    baseline: `bare log that syncs two events per step ${ms(median(bareMs))}`,
    result: `${ratio.toFixed(2)}×`,
    target: "≤ 2×",
    met: ratio <= 2,
  };
}

async function fanOuts(directory: string): Promise<Measurement[]> {
  const [small, large]: [Taken[], Taken[]] = [[], []];
  for (let round = 0; round < 3; round++) {
    for (let again = 0; again < 3; again++) small.push(await ours(directory, fanOut(10_000)));
    large.push(await ours(directory, fanOut(100_000)));
  }
  const [smallMs = 0, largeMs = 0] = [small, large].map((taken) => median(taken.map((each) => each.ms)));
  const megabytes = Math.max(...small.map((taken) => taken.megabytes));
  const theirs = await inProcess(await installLangGraph(), join(directory, "langgraph.db"), "10000");
  const theirMs = theirs.ms;
  const work = "DAG, fan-out of 10,000 no-op nodes";
  return [
    {
      work,
      ours: ms(smallMs),
      baseline: `LangGraph with SQLite ${ms(theirMs)}`,
      result: `${(theirMs / smallMs).toFixed(1)}× faster`,
      target: "≥ 20×",
      met: theirMs / smallMs >= 20,
    },
    {
      work: `${work}: peak memory`,
      ours: `${Math.round(megabytes)} MB`,
      baseline: `LangGraph with SQLite ${Math.round(theirs.megabytes)} MB`,
      result: `${Math.round(megabytes)} MB`,
      target: "< 150 MB",
      met: megabytes < 150,
    },
    {
      work: "DAG, fan-out of 100,000 no-op nodes",
      ours: ms(largeMs),
      baseline: `10,000 nodes ${ms(smallMs)}`,
      result: `${(largeMs / smallMs).toFixed(1)}×`,
      target: "≤ 12×",
      met: largeMs / smallMs <= 12,
    },
  ];
}

export default async function benchmark(directory: string): Promise<Measurement[]> {
  return [await chainOf1000(directory), ...(await fanOuts(directory))];
}
