import { runCli } from "./program.js";

// A command that is left waiting for nothing must not pass for a success.
process.once("beforeExit", () => process.exit(1));
void runCli(process.argv.slice(2));
