import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Benchmark, type Measurement, timesBaseline } from "./benchmark.js";
import { DOGGED, type Scratch, scratchRepository } from "./processes.js";

const MANY_RUNS = fileURLToPath(new URL("./many-runs-main.js", import.meta.url));
const MOST_STATE_MB = 150;
const ITEMS = 10_000;
/** What each item took before finished ones were packed: its output, its records and a copy of its answer. */
const FILES_PER_ITEM = 5;

const stateOf = ({ env }: Scratch): string[] =>
  readdirSync(String(env.DOGGED_HOME), { recursive: true, encoding: "utf8" }).map((path) =>
    join(String(env.DOGGED_HOME), path),
  );
const filesOf = (scratch: Scratch): string[] => stateOf(scratch).filter((path) => statSync(path).isFile());
const megabytesOf = (scratch: Scratch): number =>
  filesOf(scratch).reduce((sum, path) => sum + statSync(path).size, 0) / 1e6;

async function collect(directory: string, runs: number): Promise<{ ms: number; left: number }> {
  const scratch = scratchRepository(join(directory, `gc-${runs}`), {});
  await scratch.node([MANY_RUNS, String(runs), "2"]);
  const start = performance.now();
  const { removed } = JSON.parse(await scratch.node([DOGGED, "gc", "--older-than", "1ms", "--json"]));
  const ms = performance.now() - start;
  if (removed.length !== runs) throw new Error(`gc removed ${removed.length} of ${runs} runs.`);
  return { ms, left: stateOf(scratch).filter((path) => /\/(runs|leases|unstopped)\//.test(path)).length };
}

async function gc(directory: string): Promise<Measurement[]> {
  const [few, many] = [await collect(directory, 500), await collect(directory, 5000)];
  return [
    timesBaseline("`dogged gc`, 5,000 runs", "500 runs", 12, { oursMs: many.ms, baselineMs: few.ms }),
    {
      work: "what it leaves of those runs and their leases",
      ours: `${many.left} files and folders`,
      baseline: `${few.left} (500 runs)`,
      result: String(many.left),
      target: "0",
      met: many.left + few.left === 0,
    },
  ];
}

async function largeFile(directory: string): Promise<Measurement> {
  const agent = `cat > /dev/null
turn=\${DOGGED_STEP#turn-}
printf x | dd of=large.bin bs=1 seek=$((turn * 4000000)) conv=notrunc 2> /dev/null
if [ "$turn" = 10 ]; then touch done.txt; echo "GOAL: complete"; else echo "Changed a byte."; fi
`;
  const scratch = scratchRepository(join(directory, "large"), { "agent.sh": agent });
  const file = join(scratch.root, "large.bin");
  const digest = (): string => createHash("sha256").update(readFileSync(file)).digest("hex");
  // Random bytes do not compress.
  writeFileSync(file, randomBytes(50e6));
  const first = digest();
  const goal = ["goal", "Change it.", "--id", "large", "--agent-cmd", "sh agent.sh", "--check", "test -e done.txt"];
  await scratch.node([DOGGED, ...goal]);
  const before = megabytesOf(scratch);
  await scratch.node([DOGGED, "gc"]);
  const after = megabytesOf(scratch);
  await scratch.node([DOGGED, "rewind", "large", "start"]);
  if (digest() !== first) throw new Error("The first snapshot was not restored after gc.");
  return {
    work: "state after `gc`, for a 50 MB file that changes by a byte in each of 10 turns",
    ours: `${after.toFixed(0)} MB`,
    baseline: `${before.toFixed(0)} MB (before it)`,
    result: `${after.toFixed(0)} MB`,
    target: `< ${MOST_STATE_MB} MB`,
    met: after < MOST_STATE_MB,
  };
}

async function each(directory: string): Promise<Measurement> {
  const items = Array.from({ length: ITEMS }, (_, index) => index);
  const nodes = { all: { each: items, concurrency: 4, do: { run: 'echo "said by $DOGGED_STEP"' } } };
  const scratch = scratchRepository(join(directory, "each"), { "each.json": JSON.stringify({ nodes }) });
  await scratch.node([DOGGED, "run", "each.json", "--id", "each"]);
  const files = filesOf(scratch).length;
  const said = new Set((await scratch.node([DOGGED, "logs", "each"])).match(/said by \S+/g)).size;
  if (said !== ITEMS) throw new Error(`The logs have the output of ${said} items.`);
  const unpacked = ITEMS * FILES_PER_ITEM;
  return {
    work: "files left by an `each` of 10,000 commands",
    ours: String(files),
    baseline: `${unpacked} (${FILES_PER_ITEM} an item, unpacked)`,
    result: `${((100 * files) / unpacked).toFixed(1)}%`,
    target: "≤ 20%",
    met: files <= unpacked / 5,
  };
}

const growth: Benchmark = async (directory) => [
  ...(await gc(directory)),
  await largeFile(directory),
  await each(directory),
];

export default growth;
