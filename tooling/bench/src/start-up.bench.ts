import { fileURLToPath } from "node:url";
import { type Benchmark, compare, type Measurement, timesBaseline } from "./benchmark.js";
import { DOGGED, type Scratch, scratchRepository } from "./processes.js";

const MANY_RUNS = fileURLToPath(new URL("./many-runs-main.js", import.meta.url));

async function against(scratch: Scratch, work: string, most: number, args: string[]): Promise<Measurement> {
  const bare = (): Promise<string> => scratch.node(["-e", "0"]);
  return timesBaseline(work, "node -e 0", most, await compare(41, () => scratch.node([DOGGED, ...args]), bare));
}

const startUp: Benchmark = async (directory) => {
  const scratch = scratchRepository(directory, {});
  await scratch.node([MANY_RUNS, "1000", "100000"]);
  return [
    await against(scratch, "`dogged --help`", 3, ["--help"]),
    await against(scratch, "`dogged list`, 1,000 finished runs", 3, ["list"]),
    await against(scratch, "`dogged list --json`, the same", 3, ["list", "--json"]),
    await against(scratch, "`dogged status`, a finished run of 100,000 events", 3, ["status", "long"]),
  ];
};

export default startUp;
