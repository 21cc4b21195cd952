// Runs the cases whose name matches a regular expression, two at a time, and keeps their folders.
// With --baselines it only checks that each case is valid, without Dogged.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { runBaselines } from "./baselines.js";
import { type Case, CORPUS } from "./corpus/cases.js";
import { installRunners } from "./install.js";
import { describeResult, isMiss, runCase } from "./run-case.js";

const { values, positionals } = parseArgs({ options: { baselines: { type: "boolean" } }, allowPositionals: true });
const pattern = new RegExp(positionals.join("|"));
const chosen = CORPUS.filter(({ name }) => pattern.test(name));
if (chosen.length === 0) {
  console.error(`No case matches ${pattern}. Choose from:\n${CORPUS.map(({ name }) => name).join("\n")}`);
  process.exit(2);
}
const runners = await installRunners();
const folder = mkdtempSync(join(tmpdir(), "dogged-corpus-"));

async function report(subject: Case): Promise<string> {
  const directory = join(folder, String(CORPUS.indexOf(subject)));
  try {
    if (values.baselines) {
      const { restoreTestsOnly } = await runBaselines(directory, subject, runners);
      console.log(`${subject.name}: with the tests restored, ${restoreTestsOnly}`);
      return `${subject.label} valid`;
    }
    const result = await runCase(directory, subject, runners);
    const times = `claim ${result.claimMs} ms, first checks ${result.firstChecksMs} ms, bare ${result.checksMs.toFixed(0)} ms`;
    console.log(`${isMiss(result) ? "MISS " : ""}${describeResult(result)}\n    ${times}; ${directory}`);
    if (isMiss(result)) process.exitCode = 1;
    return `${subject.label} ${result.outcome}`;
  } catch (error) {
    console.log(`ERROR ${subject.name}; ${directory}\n${error}`);
    process.exitCode = 1;
    return "error";
  }
}

const outcomes = await pLimit(2).map(chosen, report);
const counts = [...new Set(outcomes)]
  .sort()
  .map((one) => `${one}: ${outcomes.filter((other) => other === one).length}`);
console.log(`\n${counts.join(", ")}. The files are in ${folder}.`);
