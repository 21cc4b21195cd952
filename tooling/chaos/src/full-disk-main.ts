// Runs inside a mount namespace of its own, where the second argument is a small file system. Prints its tallies.
import { fillDisk } from "./storm-blows.js";
import { storm } from "./storm-trials.js";

const [directory = "", home = ""] = process.argv.slice(2);
const trial = "times that the state's disk filled at a random moment";
console.log(JSON.stringify(await storm(directory, { trial, blows: [fillDisk(home)], count: 100, home, seed: 3 })));
