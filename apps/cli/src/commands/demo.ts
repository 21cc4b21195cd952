import type { Command } from "commander";
import { examples, handle } from "../action.js";

export function registerDemo(program: Command): void {
  program.commandsGroup("Set up:");
  const demo = program
    .command("demo")
    .description("watch a goal survive lies and kill -9; needs no model or key")
    .option("--keep", "keep the scratch repository and its run");
  handle<{ keep?: boolean }>(examples(demo, "dogged demo"), async (invocation, _args, { keep = false }) => {
    const { runDemo } = await import("../demo.js");
    return runDemo(invocation, keep);
  });
}
