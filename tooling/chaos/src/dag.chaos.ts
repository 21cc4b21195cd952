import { runDagTrials } from "./dag-trials.js";
import type { Scenario } from "./scenario.js";

const everyEvent = (events: number): number[] => Array.from({ length: events }, (_, index) => index + 1);

const scenario: Scenario = async (directory) => [
  ...(await runDagTrials(directory, "feature", everyEvent)),
  ...(await runDagTrials(directory, "every-kind", everyEvent)),
];

export default scenario;
