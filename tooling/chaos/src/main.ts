// Runs every `*.chaos.ts` file, or those whose name contains an argument, and exits 1 on any violation.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { Scenario } from "./scenario.js";

const filters = process.argv.slice(2);
const all = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".chaos.js"));
const chosen = all.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
if (chosen.length === 0) {
  console.error(`No such scenario. Choose from: ${all.map((name) => name.replace(".chaos.js", "")).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Fault | Seen | Trials | |\n|---|---|---|---|");
for (const name of chosen) {
  const { default: scenario }: { default: Scenario } = await import(`./${name}`);
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "dogged-chaos-")));
  let isViolated = false;
  try {
    for (const { fault, trial, trials, violations } of await scenario(directory)) {
      const verdict = violations > 0 ? "VIOLATED" : trials > 0 ? "held" : "NOT TRIED";
      console.log(`| ${fault} | ${violations} | ${trials} ${trial} | ${verdict} |`);
      if (verdict !== "held") process.exitCode = 1;
      isViolated ||= violations > 0;
    }
  } finally {
    if (isViolated) console.error(`The files of these trials are kept in ${directory}`);
    else rmSync(directory, { recursive: true, force: true });
  }
}
