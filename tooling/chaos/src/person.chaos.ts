// A person changes the project while its runs are stopped. Each run has a seed of its own: DOGGED_CHAOS_SEED is the
// first, and DOGGED_CHAOS_COUNT the least number of trials. With a count of 1, that one run is made.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@dogged/errors";
import { ACTIONS } from "./person-actions.js";
import { FAULTS, type Fault } from "./person-audit.js";
import { CHOICES } from "./person-commands.js";
import { PersonPlace } from "./person-place.js";
import { STOPS } from "./person-stops.js";
import { BY_BUDGET, BY_ITSELF, Trials } from "./person-trials.js";
import { WORKS } from "./person-work.js";
import { type Scenario, settingsOf } from "./scenario.js";
import { seeded } from "./seeded.js";

const FULL_COUNT = 500;
/** Much of a run's time is the wait before a retry. */
const RUNS_AT_ONCE = 4;

const zeros = (names: readonly string[]): Map<string, number> => new Map(names.map((name) => [name, 0]));

const scenario: Scenario = async (directory) => {
  const { first, count } = settingsOf(FULL_COUNT);
  const happened = {
    runs: zeros(Object.keys(WORKS)),
    stops: zeros([...Object.keys(STOPS), BY_BUDGET, BY_ITSELF]),
    actions: zeros(Object.keys(ACTIONS)),
    commands: zeros(CHOICES),
    "met with": zeros(["tamperings", "questions", "conflicts"]),
  };
  const tally = (group: keyof typeof happened, what: string, more = 1): void =>
    void happened[group].set(what, (happened[group].get(what) ?? 0) + more);
  const violations = new Map<Fault, number>();
  let [trials, runs] = [0, 0];

  async function runOne(seed: number): Promise<void> {
    const [name, work] = Object.entries(WORKS)[seed % happened.runs.size] ?? [];
    if (!name || !work) return;
    const base = join(directory, String(seed));
    const place = await PersonPlace.create(base);
    const run = new Trials(place, work, seeded(seed), tally);
    await run.run().catch((error: unknown) => run.audit.report("runs that could not be finished", messageOf(error)));
    trials += run.count;
    tally("runs", name);
    tally("met with", "tamperings", run.audit.stepLines("tampered").length);
    const { faults } = run.audit;
    for (const fault of faults.keys()) violations.set(fault, (violations.get(fault) ?? 0) + 1);
    if (faults.size > 0 || count === 1)
      console.error(`\nDOGGED_CHAOS_SEED=${seed} DOGGED_CHAOS_COUNT=1 (${name})\n${place.transcript.join("\n")}\n`);
    if (faults.size === 0) rmSync(base, { recursive: true, force: true });
  }

  const lanes = Array.from({ length: Math.min(RUNS_AT_ONCE, count) }, async () => {
    while (trials < count && runs < count) await runOne(first + runs++);
  });
  await Promise.all(lanes);

  for (const [group, counts] of Object.entries(happened))
    console.error(`${group}: ${[...counts].map(([what, times]) => `${times} × ${what}`).join("; ")}`);
  const trial = `stops after which a person changed the project, in ${runs} goals, workflows and scripts`;
  const cases = Object.values(happened).flatMap((counts) => [...counts.values()]);
  const missed = cases.filter((times) => times === 0).length;
  return [
    ...FAULTS.map((fault) => ({ fault, trial, trials, violations: violations.get(fault) ?? 0 })),
    ...(count < FULL_COUNT
      ? []
      : [
          {
            fault: "cases that never came up",
            trial: "kinds of run, stop, action and command",
            trials: cases.length,
            violations: missed,
          },
        ]),
  ];
};

export default scenario;
