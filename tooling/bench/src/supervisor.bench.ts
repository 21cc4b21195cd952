import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openLog } from "@dogged/event-log";
import { createSupervisor, outputPaths, type ProcessSpec, type Supervisor } from "@dogged/supervisor";
import { z } from "zod";
import { compare, type Measurement } from "./benchmark.js";

const CHAIN = 100;
const MOST_TIMES_BARE = 2.5;
const MOST_GROWTH_MB = 64;

const shell = (script: string, cwd: string): ProcessSpec => ({
  program: "sh",
  args: ["-c", script],
  cwd,
  env: process.env,
});

async function chain(supervisor: Supervisor, directory: string, journalled: boolean): Promise<Measurement> {
  const spec = shell("true", directory);
  const root = join(directory, journalled ? "journalled" : "plain");
  const log = journalled ? await openLog(join(root, "log"), { schema: z.object({ step: z.number() }) }) : undefined;
  let step = 0;
  const { oursMs, baselineMs } = await compare(
    11,
    async () => {
      for (let index = 0; index < CHAIN; index++) {
        await log?.append({ step: ++step });
        const { exitCode } = await supervisor.run(join(root, `${log ? step : ++step}`), spec);
        if (exitCode !== 0) throw new Error(`A command ended with ${exitCode}.`);
        await log?.append({ step });
      }
    },
    async () => {
      for (let index = 0; index < CHAIN; index++) {
        await once(spawn(spec.program, spec.args, { cwd: spec.cwd, stdio: "ignore" }), "exit");
      }
    },
  );
  await log?.close();
  return {
    work: `chain of ${CHAIN} no-op commands, supervised${journalled ? ", with two durable events each" : ""}`,
    ours: `${oursMs.toFixed(0)} ms`,
    baseline: `${baselineMs.toFixed(0)} ms (bare spawn, output ignored)`,
    result: `${(oursMs / baselineMs).toFixed(2)}×`,
    target: `≤ ${MOST_TIMES_BARE}×`,
    met: oursMs / baselineMs <= MOST_TIMES_BARE,
  };
}

function residentMb(pid: number): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
}

async function flood(supervisor: Supervisor, directory: string): Promise<Measurement> {
  const lines = 1_000_000;
  await supervisor.run(join(directory, "keeper"), shell("echo $PPID", directory));
  const keeper = Number(readFileSync(outputPaths(join(directory, "keeper")).stdout, "utf8"));
  const resident = (): number => residentMb(keeper) + process.memoryUsage.rss() / 2 ** 20;
  const before = resident();
  let peak = before;
  let delivered = 0;
  await supervisor.run(join(directory, "flood"), shell(`yes ${"x".repeat(999)} | head -n ${lines}`, directory), {
    onStdoutLine(): void {
      if (++delivered % 20_000 === 0) peak = Math.max(peak, resident());
    },
  });
  return {
    work: "1 GB of output, every line delivered: memory of caller and keeper",
    ours: `${peak.toFixed(0)} MB at most`,
    baseline: `${before.toFixed(0)} MB before`,
    result: `+${(peak - before).toFixed(0)} MB`,
    target: `≤ +${MOST_GROWTH_MB} MB`,
    met: delivered === lines && peak - before <= MOST_GROWTH_MB,
  };
}

export default async function supervisorBenchmark(directory: string): Promise<Measurement[]> {
  const supervisor = createSupervisor();
  try {
    return [
      await chain(supervisor, directory, false),
      await chain(supervisor, directory, true),
      await flood(supervisor, directory),
    ];
  } finally {
    await supervisor.close();
  }
}
