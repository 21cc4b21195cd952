import { join } from "node:path";
import { killReruns, raceReruns } from "./rerun-trials.js";
import type { Scenario } from "./scenario.js";

function* everyPoint(): Generator<number> {
  for (let point = 1; ; point++) yield point;
}

const rerun: Scenario = async (directory) => [
  ...(await raceReruns(join(directory, "races"), [false, true, false, true, false, true])),
  ...(await killReruns(join(directory, "kills"), everyPoint())),
];

export default rerun;
