import { fileURLToPath } from "node:url";
import { type Benchmark, compare, type Measurement, timesBaseline } from "./benchmark.js";
import { DOGGED, peakMb, type Scratch, scratchRepository } from "./processes.js";

const BARE_LOOP = fileURLToPath(new URL("./bare-loop-main.js", import.meta.url));
const MOST_MB = 150;

const chainNode = (index: number): string => `  n${index}: { run: "true"${index ? `, needs: [n${index - 1}]` : ""} }\n`;

const FILES = {
  ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`src/file-${n}.js`, `export const n = ${n};\n`])),
  "test/file.test.js": "// A test, which is protected.\n",
  "agent.sh": `cat > /dev/null
echo "$DOGGED_STEP $$" > work.txt
echo "Did one more part."
if [ "$DOGGED_STEP" = "turn-$1" ]; then echo "GOAL: complete"; fi
`,
  "flood.sh": `cat > /dev/null
yes ${"x".repeat(999)} | head -n 1000000
echo turn-flood $$ > work.txt
echo "GOAL: complete"
`,
  "chain.yaml": `name: chain\nnodes:\n${Array.from({ length: 100 }, (_, index) => chainNode(index)).join("")}`,
};

function goal(agent: string, last: number | string, turns: number): string[] {
  const check = `grep -qw turn-${last} work.txt`;
  return [DOGGED, "goal", "Do every part.", "--agent-cmd", agent, "--check", check, "--max-turns", String(turns)];
}

async function turns({ node }: Scratch): Promise<Measurement> {
  const agent = "sh agent.sh 200";
  const bare = (): Promise<string> => node([BARE_LOOP, agent, "200", "Do every part."]);
  const times = await compare(7, () => node(goal(agent, 200, 200)), bare);
  return timesBaseline("`dogged goal`, 200 turns of a shell agent", "a Node loop that spawns it", 4, times);
}

async function commands({ node }: Scratch): Promise<Measurement> {
  const bare = (): Promise<string> => node([BARE_LOOP, "true", "100"]);
  const times = await compare(11, () => node([DOGGED, "run", "chain.yaml"]), bare);
  return timesBaseline("`dogged run`, a chain of 100 no-op commands", "a Node loop that spawns them", 3, times);
}

async function memory(scratch: Scratch, work: string, args: string[]): Promise<Measurement> {
  const one = await peakMb(scratch, goal("sh agent.sh 1", 1, 1));
  const peak = await peakMb(scratch, args);
  const ours = `${peak.toFixed(0)} MB`;
  const baseline = `${one.toFixed(0)} MB (a goal of one turn)`;
  return {
    work: `the runner's peak memory: ${work}`,
    ours,
    baseline,
    result: ours,
    target: `< ${MOST_MB} MB`,
    met: peak < MOST_MB,
  };
}

const benchmark: Benchmark = async (directory) => {
  const scratch = scratchRepository(directory, FILES);
  return [
    await turns(scratch),
    await commands(scratch),
    await memory(scratch, "a goal of 2,000 turns", goal("sh agent.sh 2000", 2000, 2000)),
    await memory(scratch, "an agent that prints 1 GB", goal("sh flood.sh", "flood", 1)),
  ];
};

export default benchmark;
