import type { Scenario } from "./scenario.js";
import { interrupt, kill, killWithKeeper, pause, suspend } from "./storm-blows.js";
import { storm } from "./storm-trials.js";

const scenario: Scenario = async (directory) => {
  const storms = await Promise.all([
    storm(directory, {
      trial: "kills and suspensions of the runner at random moments",
      blows: [kill, kill, kill, suspend],
      sparesWork: true,
      count: 500,
      seed: 1,
    }),
    storm(directory, {
      trial: "pauses, Ctrl-Cs, and kills of the runner with or without its keeper, at random moments",
      blows: [kill, killWithKeeper, interrupt, pause],
      count: 500,
      seed: 2,
    }),
  ]);
  return storms.flat();
};

export default scenario;
