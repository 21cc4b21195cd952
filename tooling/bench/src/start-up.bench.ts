import { openDogged } from "@dogged/sdk";
import { type Benchmark, compare, type Measurement, timesBaseline } from "./benchmark.js";
import { DOGGED, type Scratch, scratchRepository } from "./processes.js";

const RUNS = 1000;
const EVENTS = 100_000;

const FILES = {
  "short.mjs": "export default async (ctx) => ctx.step('one', () => 'done');\n",
  "long.mjs": `export default async (ctx) => { for (let n = 0; n < ${EVENTS / 2}; n++) await ctx.step("n", () => n); };\n`,
};

async function against(scratch: Scratch, work: string, most: number, args: string[]): Promise<Measurement> {
  const bare = (): Promise<string> => scratch.node(["-e", "0"]);
  return timesBaseline(work, "node -e 0", most, await compare(41, () => scratch.node([DOGGED, ...args]), bare));
}

const startUp: Benchmark = async (directory) => {
  const scratch = scratchRepository(directory, FILES);
  const dogged = await openDogged({ cwd: scratch.root, env: scratch.env });
  await dogged.run({ file: "long.mjs", id: "long" });
  for (let run = 1; run < RUNS; run++) await dogged.run({ file: "short.mjs" });
  let events = 0;
  for await (const _event of dogged.events({ id: "long" })) events++;
  const runs = (await dogged.list({})).filter(({ status }) => status === "succeeded").length;
  if (events < EVENTS || runs !== RUNS) throw new Error(`There are only ${runs} runs and ${events} events.`);
  return [
    await against(scratch, "`dogged --help`", 1.5, ["--help"]),
    await against(scratch, "`dogged list`, 1,000 finished runs", 3, ["list"]),
    await against(scratch, "`dogged list --json`, the same", 3, ["list", "--json"]),
    await against(scratch, "`dogged status`, a finished run of 100,000 events", 3, ["status", "long"]),
  ];
};

export default startUp;
