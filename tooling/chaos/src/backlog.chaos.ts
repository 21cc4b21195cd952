// Backlogs are killed over and over. Each has a seed of its own: DOGGED_CHAOS_SEED is the first, and DOGGED_CHAOS_COUNT
// the least number of kills. With a count of 1, that one backlog is run.
import { join } from "node:path";
import { FAULTS } from "./backlog-audit.js";
import { killBacklog, type Night } from "./backlog-trials.js";
import { type Scenario, settingsOf, type Tally } from "./scenario.js";

const FULL_COUNT = 200;
/** Much of a run's time is the wait before a retry. */
const RUNS_AT_ONCE = 3;

/** The moments that the kills must not miss, each told by a step that was open. */
const MOMENTS = {
  "while a task was put on top of the branch": /~move-\d+$/,
  "while a task was ticked, checked or committed": /~(tick|land)-\d+(~c|$)/,
  "while the branch moved or a worktree was removed": /~(branch|remove-\d+)$/,
  "while an agent mended a conflict or a failure": /~mend-\d+$/,
};

const scenario: Scenario = async (directory) => {
  const { first, count } = settingsOf(FULL_COUNT);
  const nights: Night[] = [];
  const kills = (): Night["kills"] => nights.flatMap((night) => night.kills);
  let next = first;
  const work = async (): Promise<void> => {
    while (kills().length < count) {
      const seed = next++;
      const night = await killBacklog(join(directory, `seed-${seed}`), seed);
      if (night.faults.size > 0) console.error(`Seed ${seed}: ${[...night.faults].join("; ")}`);
      nights.push(night);
    }
  };
  await Promise.all(Array.from({ length: Math.min(count, RUNS_AT_ONCE) }, work));
  const trial = `kills of the runner, alone or with its keeper, its agents or all below it, in ${nights.length} backlogs`;
  const tallies = FAULTS.map((fault): Tally => {
    const violations = nights.filter(({ faults }) => faults.has(fault)).length;
    return { fault, trial, trials: kills().length, violations };
  });
  const ofMoments = Object.entries(count < FULL_COUNT ? {} : MOMENTS).map(([moment, pattern]): Tally => {
    const isThen = (open: readonly string[]): boolean => open.some((step) => pattern.test(step));
    const violations = nights.filter((night) => night.faults.size > 0 && night.kills.some(isThen)).length;
    return { fault: "any of these", trial: `kills ${moment}`, trials: kills().filter(isThen).length, violations };
  });
  return [...tallies, ...ofMoments];
};

export default scenario;
