import { Command, CommanderError } from "commander";
import { registerDemo } from "./commands/demo.js";
import { registerFiles } from "./commands/files.js";
import { registerGoal } from "./commands/goal.js";
import { registerInit } from "./commands/init.js";
import { registerInspect } from "./commands/inspect.js";
import { registerMcp } from "./commands/mcp.js";
import { registerRerun, registerSupersede } from "./commands/rerun.js";
import { registerSteer } from "./commands/steer.js";
import { registerUi } from "./commands/ui.js";
import { registerUpkeep } from "./commands/upkeep.js";
import { registerWorker } from "./commands/worker.js";
import { registerDecisions, registerReport, registerRun } from "./commands/workflows.js";
import { flushAndExit, ignoreClosedPipes, writeError } from "./output.js";

declare const DOGGED_VERSION: string;

function buildProgram(): Command {
  const program = new Command("dogged")
    .description("Keep any coding agent working until your checks pass, and lose nothing to a crash.")
    .version(DOGGED_VERSION)
    .option("-C <dir>", "work as if started in this directory")
    .option("--json", "print one JSON value on stdout, and progress on stderr")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .addHelpText("after", '\nID is a run\'s id, a unique prefix of it, or "last".\n\nNew here? Try: dogged demo');
  for (const register of [
    registerGoal,
    registerRun,
    registerRerun,
    registerInspect,
    registerReport,
    registerUi,
    registerSteer,
    registerSupersede,
    registerDecisions,
    registerFiles,
    registerDemo,
    registerInit,
    registerMcp,
    registerWorker,
    registerUpkeep,
  ]) {
    register(program);
  }
  return program;
}

/** Everything heavy is loaded only once a command runs, so that help and usage errors are quick. */
export async function runCli(args: readonly string[]): Promise<void> {
  ignoreClosedPipes();
  const program = buildProgram();
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    const json = args.includes("--json");
    if (error.exitCode !== 0 && (json || error.code !== "commander.help")) {
      const command = program.commands.find((known) => known.name() === program.args[0]);
      const text = error.code === "commander.help" ? "no command was given" : error.message.replace(/^error: /, "");
      const message = text.replace(/\n\((.*)\)/, ". $1").replace(/^./, (first) => first.toUpperCase());
      writeError({ code: "usage", message, hint: `dogged ${command ? `${command.name()} ` : ""}--help` }, json);
    }
  }
  await flushAndExit();
}
