import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { findProject, projectPaths } from "@dogged/core";
import { openDogged } from "@dogged/sdk";
import type { Benchmark } from "./benchmark.js";
import { noOpRun } from "./no-op-run.js";
import { DOGGED, scratchRepository } from "./processes.js";

const [PROJECTS, RUNS, SETTLE_MS, MEASURE_MS] = [20, 5000, 10_000, 60_000];

/** Linux only. The time includes that of the children that have ended. */
function usageOf(pid: number | undefined): { cpuMs: number; peakMb: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  const peakKb = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return { cpuMs: (ticks * 1000) / Number(execFileSync("getconf", ["CLK_TCK"])), peakMb: (peakKb * 1024) / 1e6 };
}

async function idle(args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<{ share: number; peakMb: number }> {
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "ignore", "inherit"] });
  try {
    await setTimeout(SETTLE_MS);
    const before = usageOf(child.pid);
    await setTimeout(MEASURE_MS);
    const { cpuMs, peakMb } = usageOf(child.pid);
    return { share: (100 * (cpuMs - before.cpuMs)) / MEASURE_MS, peakMb };
  } finally {
    if (child.kill()) await once(child, "exit");
  }
}

const service: Benchmark = async (directory) => {
  const { root, env } = scratchRepository(directory, {});
  const run = await noOpRun(directory);
  for (let made = 0; made < RUNS / PROJECTS; made++) await run({ steps: 1, together: false });
  const { runs } = projectPaths(await findProject(root, env));
  for (let number = 0; number < PROJECTS; number++) {
    const cwd = number === 0 ? root : `${root}-${number}`;
    mkdirSync(cwd, { recursive: true });
    const dogged = await openDogged({ cwd, env });
    await dogged.scheduleAdd({ cron: "0 0 29 2 *", args: ["goal", "work", "--check", "true", "--agent-cmd", "true"] });
    // The other projects have copies of the first one's runs.
    if (number > 0) cpSync(runs, projectPaths(dogged.runtime.host.project).runs, { recursive: true });
  }
  const [ours, bare] = await Promise.all([
    idle([DOGGED, "service", "run"], directory, env),
    idle(["-e", "setInterval(() => {}, 3000)"], directory, env),
  ]);
  const work = `\`dogged service run\`, idle, with ${PROJECTS} projects, as many schedules and ${RUNS.toLocaleString("en")} runs`;
  return [
    {
      ...{ work, ours: `${ours.share.toFixed(2)}% of a core`, baseline: `${bare.share.toFixed(2)}% (idle Node)` },
      ...{ result: "", target: "< 1%", met: ours.share < 1 },
    },
    {
      ...{ work: "Its peak memory", ours: `${ours.peakMb.toFixed(0)} MB`, baseline: `${bare.peakMb.toFixed(0)} MB` },
      ...{ result: "", target: "< 100 MB", met: ours.peakMb < 100 },
    },
  ];
};

export default service;
