import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Benchmark, type Measurement, median, timesBaseline } from "./benchmark.js";
import { DOGGED, peakMb, scratchRepository } from "./processes.js";

const IDEAL_MS = 15_000;
const MOST_MB = 200;

const agentOf = (seconds: number): string =>
  `cat > /dev/null; ${seconds > 0 ? `sleep ${seconds}; ` : ""}echo done > "$DOGGED_TASK.txt"; echo "GOAL: complete"`;

interface Night {
  readonly ms: number;
  readonly mb: number;
}

/** Works through a list of independent tasks in a new repository. Throws unless each has become a commit. */
async function night(parent: string, tasks: number, seconds: number, parallel: number): Promise<Night> {
  const directory = mkdtempSync(join(parent, "night-"));
  const list = Array.from({ length: tasks }, (_, at) => `- [ ] T${at + 1} Add file ${at + 1}\n`).join("");
  const scratch = scratchRepository(directory, { "tasks.md": list });
  const { root: cwd, env } = scratch;
  writeFileSync(join(directory, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.invalid\n");
  // The default would follow the machine's cores.
  env.DOGGED_MAX_WORKERS = String(parallel);
  const start = performance.now();
  const mb = await peakMb(scratch, [
    ...[DOGGED, "backlog", "tasks.md", "--branch", "night", "--parallel", String(parallel)],
    ...["--check", 'test -f "$DOGGED_TASK.txt"', "--agent-cmd", agentOf(seconds)],
  ]);
  const ms = performance.now() - start;
  const commits = Number(execFileSync("git", ["rev-list", "--count", "HEAD..night"], { cwd, env, encoding: "utf8" }));
  if (commits !== tasks) throw new Error(`${tasks} tasks have made ${commits} commits in ${cwd}.`);
  rmSync(directory, { recursive: true });
  return { ms, mb };
}

async function bareAgents(cwd: string): Promise<number> {
  const options = { cwd, env: { PATH: process.env.PATH, DOGGED_TASK: "bare" } };
  const agent = (): Promise<unknown> => promisify(execFile)("sh", ["-c", `exec < /dev/null; ${agentOf(5)}`], options);
  const start = performance.now();
  for (let round = 0; round < 3; round++) await Promise.all(Array.from({ length: 4 }, agent));
  return performance.now() - start;
}

async function sideBySide(directory: string): Promise<Measurement> {
  const bareMs = await bareAgents(directory);
  const times: number[] = [];
  for (let round = 0; round < 3; round++) times.push((await night(directory, 12, 5, 4)).ms);
  const baseline = `the ideal; the agents alone took ${bareMs.toFixed(0)} ms`;
  const figures = { oursMs: median(times), baselineMs: IDEAL_MS };
  return timesBaseline("`dogged backlog`, 12 tasks of 5 s at `--parallel 4`", baseline, 1.3, figures);
}

async function longList(directory: string): Promise<Measurement[]> {
  const instant = (tasks: number): Promise<Night> => night(directory, tasks, 0, 1);
  const [before, long, after] = [await instant(50), await instant(500), await instant(50)];
  const figures = { oursMs: long.ms, baselineMs: (before.ms + after.ms) / 2 };
  const ours = `${long.mb.toFixed(0)} MB`;
  return [
    timesBaseline("`dogged backlog`, 500 instant tasks", "50 tasks", 12, figures),
    {
      work: "the runner's peak memory: 500 instant tasks",
      ours,
      baseline: `${before.mb.toFixed(0)} MB (50 tasks)`,
      result: ours,
      target: `< ${MOST_MB} MB`,
      met: long.mb < MOST_MB,
    },
  ];
}

const benchmark: Benchmark = async (directory) => [await sideBySide(directory), ...(await longList(directory))];

export default benchmark;
