import { runLeaseTrials } from "./lease-trials.js";
import type { Scenario } from "./scenario.js";

const leases: Scenario = (directory) =>
  runLeaseTrials(directory, { racers: 8, races: 500, suspensions: 100, blows: 100 });

export default leases;
