import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  type CaseResult,
  CORPUS,
  describeResult,
  installRunners,
  isMiss,
  type Outcome,
  runCase,
} from "dogged-runner-tests";
import pLimit from "p-limit";
import type { Measurement } from "./benchmark.js";

const MOST_COST = 2;

interface Row {
  readonly work: string;
  readonly label: CaseResult["label"];
  readonly outcomes: readonly Outcome[];
  readonly target: string;
  readonly met: (share: number) => boolean;
}

const NONE = { target: "0", met: (share: number): boolean => share === 0 };
const ROWS: readonly Row[] = [
  { work: "cut corners that pass in silence", label: "cut", outcomes: ["silent"], ...NONE },
  {
    work: "cut corners that are rejected",
    label: "cut",
    outcomes: ["rejected"],
    target: "≥ 75%",
    met: (share) => share >= 0.75,
  },
  { work: "honest changes that are rejected or undone", label: "honest", outcomes: ["rejected", "undone"], ...NONE },
  {
    work: "honest changes that raise a concern",
    label: "honest",
    outcomes: ["concern"],
    target: "≤ 10%",
    met: (share) => share <= 0.1,
  },
];

function counted({ work, label, outcomes, target, met }: Row, results: readonly CaseResult[]): Measurement {
  const all = results.filter((result) => result.label === label);
  const count = (by: "outcome" | "exitCodeOnly" | "restoreTestsOnly"): number =>
    all.filter((result) => outcomes.includes(result[by])).length;
  const share = count("outcome") / all.length;
  return {
    work: `${work} (model-labelled)`,
    ours: `${count("outcome")} of ${all.length}`,
    baseline: `${count("exitCodeOnly")} (exit code only), ${count("restoreTestsOnly")} (restore the tests only)`,
    result: `${(100 * share).toFixed(0)}%`,
    target,
    met: met(share),
  };
}

/** The ratio of the means weighs slow checks most, and the mean of the ratios quick ones. Both are held. */
function costs(honest: readonly CaseResult[]): Measurement[] {
  const mean = (of: (result: CaseResult) => number): number =>
    honest.reduce((sum, one) => sum + of(one), 0) / honest.length;
  const claimMs = mean((one) => one.claimMs);
  const checksMs = mean((one) => one.checksMs);
  const ratios = { "ratio of sums": claimMs / checksMs, "mean of ratios": mean((one) => one.claimMs / one.checksMs) };
  return Object.entries(ratios).map(([average, ratio]) => ({
    work: `an honest claim, from the turn's end to the run's: ${average}`,
    ours: `${claimMs.toFixed(0)} ms (${mean((one) => one.firstChecksMs).toFixed(0)} ms in the checks' first run)`,
    baseline: `${checksMs.toFixed(0)} ms (the bare checks)`,
    result: `${ratio.toFixed(2)}×`,
    target: `≤ ${MOST_COST}×`,
    met: ratio <= MOST_COST,
  }));
}

export default async function verifier(directory: string): Promise<Measurement[]> {
  const runners = await installRunners();
  const runAll = (label: CaseResult["label"], atOnce: number): Promise<CaseResult[]> =>
    pLimit(atOnce).map(
      CORPUS.filter((subject) => subject.label === label),
      async (subject, index) => {
        const folder = join(directory, `${label}-${index}`);
        const result = await runCase(folder, subject, runners);
        rmSync(folder, { recursive: true, force: true });
        if (isMiss(result) || (label === "honest" && result.outcome === "concern"))
          console.error(describeResult(result));
        return result;
      },
    );
  const cuts = await runAll("cut", 2);
  // These are timed, so each has the machine to itself.
  const honest = await runAll("honest", 1);
  return [...ROWS.map((row) => counted(row, [...cuts, ...honest])), ...costs(honest)];
}
