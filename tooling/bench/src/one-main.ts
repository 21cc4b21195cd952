// Runs the benchmark file that its argument names, prints its rows, and exits 1 if a target is missed.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Benchmark } from "./benchmark.js";

const { default: benchmark }: { default: Benchmark } = await import(`./${process.argv[2]}`);
const directory = mkdtempSync(join(tmpdir(), "dogged-bench-"));
try {
  for (const { work, ours, baseline, result, target, met } of await benchmark(directory)) {
    console.log(`| ${work} | ${ours} | ${baseline} | ${result} | ${target} | ${met ? "met" : "MISSED"} |`);
    if (!met) process.exitCode = 1;
  }
} finally {
  rmSync(directory, { recursive: true, force: true });
}
