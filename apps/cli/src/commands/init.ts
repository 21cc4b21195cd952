import { type Command, Option } from "commander";
import { examples, handle } from "../action.js";
import type { HostFlags } from "../init-host.js";

export function registerInit(program: Command): void {
  program.commandsGroup("Set up:");
  const host = new Option("--host <name>", "print the settings that put Dogged into this agent");
  const init = program
    .command("init")
    .description("write a config and copy the shipped workflows, or set Dogged up inside your agent")
    .addOption(host.choices(["opencode", "pi", "claude", "codex"]))
    .option("--write", "add them to its settings, keeping all else")
    .option("--global", "in your own settings, not the project's");
  examples(init, "dogged init", "dogged init --host claude", "dogged init --host pi --global --write");
  handle<Partial<HostFlags>>(init, async (invocation, _args, { host, ...flags }) => {
    if (!host) return (await import("../init-project.js")).initProject(invocation, flags);
    const { initHost } = await import("../init-host.js");
    return initHost(invocation, { host, ...flags });
  });
}
