// Runs every `*.bench.ts` file, or those whose name contains an argument, and exits 1 if a target is missed.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const ONE = fileURLToPath(new URL("./one-main.js", import.meta.url));

const filters = process.argv.slice(2);
const all = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".bench.js"));
const chosen = all.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (chosen.length === 0) {
  console.error(`No such benchmark. Choose from: ${all.map((name) => name.replace(".bench.js", "")).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Work | Dogged | Baseline | Result | Target | |\n|---|---|---|---|---|---|");
// Each in a process of its own: a large one forks slowly, which would slow the baselines that spawn.
for (const name of chosen) {
  if (spawnSync(process.execPath, [ONE, name], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
