import { cpSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureProject, findProject, projectPaths } from "@dogged/core";
import { type Benchmark, compare, type Measurement, timesBaseline } from "./benchmark.js";
import { DOGGED, type Scratch, scratchRepository } from "./processes.js";

const MANY_RUNS = fileURLToPath(new URL("./many-runs-main.js", import.meta.url));
const [PROJECTS, RUNS, MOST_MB] = [20, 5000, 8];

async function against(scratch: Scratch, work: string, most: number, args: string[]): Promise<Measurement> {
  const bare = (): Promise<string> => scratch.node(["-e", "0"]);
  return timesBaseline(work, "node -e 0", most, await compare(41, () => scratch.node([DOGGED, ...args]), bare));
}

function builtSize(): Measurement {
  const folder = dirname(DOGGED);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => statSync(join(folder, name)));
  const mb = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1e6;
  const figures = { ours: `${mb.toFixed(1)} MB`, baseline: "", result: "" };
  return { work: "The built CLI", ...figures, target: `≤ ${MOST_MB} MB`, met: mb <= MOST_MB };
}

/** In each project, one goal waits for an answer and nine have left uncommitted work. The other runs are scripts. */
async function manyProjects(directory: string): Promise<Scratch> {
  const scratch = scratchRepository(directory, {});
  const goal = (check: string, agent: string, code: number): Promise<string> =>
    scratch.node([DOGGED, "goal", "Do the work", "--check", check, "--agent-cmd", agent], code);
  await scratch.node([MANY_RUNS, String(RUNS / PROJECTS - 10), "2"]);
  await goal("false", "echo 'GOAL: blocked Which one?'", 3);
  for (let file = 0; file < 9; file++) await goal(`test -e ${file}`, `echo x > ${file}; echo 'GOAL: complete'`, 0);
  const first = projectPaths(await findProject(scratch.root, scratch.env));
  for (let number = 1; number < PROJECTS; number++) {
    cpSync(scratch.root, `${scratch.root}-${number}`, { recursive: true });
    const project = await findProject(`${scratch.root}-${number}`, scratch.env);
    await ensureProject(project);
    for (const part of ["runs", "snapshots"] as const)
      cpSync(first[part], projectPaths(project)[part], { recursive: true });
  }
  const { counts, totals } = JSON.parse(await scratch.node([DOGGED, "digest", "--json"]));
  if (totals.runs !== RUNS || counts["needs-you"] !== PROJECTS || counts["to-review"] !== 9 * PROJECTS)
    throw new Error(`The digest has ${totals.runs} runs: ${JSON.stringify(counts)}`);
  return scratch;
}

const startUp: Benchmark = async (directory) => {
  const scratch = scratchRepository(join(directory, "one"), {});
  await scratch.node([MANY_RUNS, "1000", "100000"]);
  const projects = await manyProjects(join(directory, "many"));
  return [
    await against(scratch, "`dogged --help`", 3, ["--help"]),
    await against(scratch, "`dogged list`, 1,000 finished runs", 5, ["list"]),
    await against(scratch, "`dogged list --json`, the same", 5, ["list", "--json"]),
    await against(scratch, "`dogged status`, a finished run of 100,000 events", 5, ["status", "long"]),
    await against(projects, `\`dogged digest\`, ${PROJECTS} projects with ${RUNS.toLocaleString("en")} runs`, 10, [
      "digest",
    ]),
    builtSize(),
  ];
};

export default startUp;
