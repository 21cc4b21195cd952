import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type Benchmark, compare, median, timesBaseline } from "./benchmark.js";
import { DOGGED, scratchRepository } from "./processes.js";

const LIBRARY = createRequire(import.meta.url).resolve("@anthropic-ai/sandbox-runtime/dist/cli.js");
const STEPS = 10;

const chainNode = (index: number): string => `  n${index}: { run: "true"${index ? `, needs: [n${index - 1}]` : ""} }\n`;
const chain = (length: number): string => `nodes:\n${Array.from({ length }, (_, index) => chainNode(index)).join("")}`;

/** The time that the sandbox adds to a step, beside the time that the library's own command takes for the same. */
const benchmark: Benchmark = async (directory) => {
  const { node, root } = scratchRepository(directory, { "chain.yaml": chain(STEPS) });
  const settings = join(directory, "settings.json");
  const filesystem = { allowWrite: [root], denyWrite: [], denyRead: [join(directory, "home")] };
  writeFileSync(settings, JSON.stringify({ filesystem, network: { allowedDomains: [], deniedDomains: [] } }));
  const library = [LIBRARY, "--settings", settings, "-c", "true"];
  const plainMs: number[] = [];
  const { oursMs, baselineMs } = await compare(
    5,
    () => node([DOGGED, "run", "chain.yaml", "--sandbox"]),
    async () => {
      for (let step = 0; step < STEPS; step++) await node(library);
    },
  );
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    await node([DOGGED, "run", "chain.yaml"]);
    plainMs.push(performance.now() - start);
  }
  // A run also confines one trial process before it starts.
  const each = { oursMs: (oursMs - median(plainMs)) / (STEPS + 1), baselineMs: baselineMs / STEPS };
  return [timesBaseline("what `--sandbox` adds to a step", "the library's own `srt -c true`", 1.5, each)];
};

export default benchmark;
