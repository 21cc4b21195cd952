import { createFleet, type Fleet, startServer } from "dogged-cluster-tests";
import type { Measurement } from "./benchmark.js";

const STEPS = 10;
const MOST_ADDED_MS = 1000;

/** The whole of `dogged run`, for a chain of commands that each write a file. */
async function timeChain(fleet: Fleet, executor: string, length: number): Promise<number> {
  const nodes = Array.from({ length }, (_, index) => [
    `n${index}`,
    { run: `echo done > n${index}`, writes: [`n${index}`], needs: index > 0 ? [`n${index - 1}`] : [] },
  ]);
  const flow = JSON.stringify({ name: "chain", nodes: Object.fromEntries(nodes) });
  const project = fleet.project(`${executor}-${length}`, { "flow.json": flow });
  const start = performance.now();
  const { code, stdout, stderr } = await project.dogged(["run", "flow.json", "--executor", executor]).done;
  const elapsed = performance.now() - start;
  const written = project.git("ls-files", "--others").split("\n").length;
  if (code !== 0 || written !== length) throw new Error(`The run wrote ${written} files: ${stdout}${stderr}`);
  return elapsed;
}

/** What a run pays once, such as its start and its first transfer, is taken out by the shorter chain. */
async function timeStep(fleet: Fleet, executor: string): Promise<number> {
  const short = await timeChain(fleet, executor, 2);
  return ((await timeChain(fleet, executor, 2 + STEPS)) - short) / STEPS;
}

export default async function cluster(directory: string): Promise<Measurement[]> {
  const server = await startServer();
  const fleet = createFleet(directory, server.address);
  try {
    await fleet.worker("worker");
    // A worker's first step is slower than the rest.
    await timeChain(fleet, "temporal", 1);
    const [remote, local] = [await timeStep(fleet, "temporal"), await timeStep(fleet, "local")];
    return [
      {
        work: "what a Temporal worker on loopback adds to a step that writes a file",
        ours: `${remote.toFixed(0)} ms a step`,
        baseline: `${local.toFixed(0)} ms (on this machine)`,
        result: `+${(remote - local).toFixed(0)} ms`,
        target: `≤ +${MOST_ADDED_MS} ms`,
        met: remote - local <= MOST_ADDED_MS,
      },
    ];
  } finally {
    await fleet.close().finally(() => server.close());
  }
}
