// Drives one run of no-op steps, all at once, in a process of its own, and prints its time and peak memory.
import { noOpRun } from "./no-op-run.js";

const [directory = ".", count = "0"] = process.argv.slice(2);
const run = await noOpRun(directory);
const start = performance.now();
await run({ steps: Number(count), together: true });
console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));
