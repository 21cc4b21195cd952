// Runs every `*.bench.ts` file, or those whose name contains an argument, and exits 1 if a target is missed.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Benchmark } from "./benchmark.js";

const filters = process.argv.slice(2);
const all = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".bench.js"));
const chosen = all.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (chosen.length === 0) {
  console.error(`No such benchmark. Choose from: ${all.map((name) => name.replace(".bench.js", "")).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Work | Dogged | Baseline | Result | Target | |\n|---|---|---|---|---|---|");
for (const name of chosen) {
  const { default: benchmark }: { default: Benchmark } = await import(`./${name}`);
  const directory = mkdtempSync(join(tmpdir(), "dogged-bench-"));
  try {
    for (const { work, ours, baseline, result, target, met } of await benchmark(directory)) {
      console.log(`| ${work} | ${ours} | ${baseline} | ${result} | ${target} | ${met ? "met" : "MISSED"} |`);
      if (!met) process.exitCode = 1;
    }
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
