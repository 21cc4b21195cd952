import type { Scenario } from "./scenario.js";
import { runScriptTrials } from "./script-trials.js";

const scenario: Scenario = (directory) =>
  runScriptTrials(directory, (events) => Array.from({ length: events }, (_, index) => index + 1));

export default scenario;
