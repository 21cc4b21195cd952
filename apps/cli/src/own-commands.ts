// The commands that are the CLI's own, and no operation's.
import type { CommandSpec, FieldSpec } from "@dogged/sdk";
import type { Command } from "commander";
import type { Globals } from "./invocation.js";
import { write } from "./output.js";

function field(flag: string, description: string, more: Partial<FieldSpec> = {}): FieldSpec {
  const path = [/\w+/.exec(flag)?.[0] ?? ""];
  return { path, flag, description, required: false, type: flag.includes("<") ? "string" : "boolean", ...more };
}

function command(name: string, group: string, description: string, more: Partial<CommandSpec>): CommandSpec {
  return { name, operation: name, group, description, args: [], flags: [], examples: [name], ...more };
}

/** With these, `init` sets up a host and not the project. */
export const HOST_FLAGS: readonly FieldSpec[] = [
  field("--host <name>", "Print the settings that put Dogged into this agent", {
    choices: ["opencode", "pi", "claude", "codex"],
  }),
  field("--write", "Add them to its settings, keeping all else"),
  field("--global", "In your own settings, not the project's"),
];

const shell = field("shell", "", { type: "string", required: true, choices: ["bash", "zsh", "fish"] });
const demoKind = field("kind", "What to show (default: goal)", { type: "string", choices: ["goal", "backlog"] });

export const OWN_COMMANDS: readonly CommandSpec[] = [
  command("ui", "Start here", "Serve a local page to watch, steer and review runs.", {
    rank: 6,
    flags: [
      field("--port <n>", "The port on 127.0.0.1 (default: a free one)", {
        type: "integer",
        minimum: 0,
        maximum: 65_535,
      }),
      field("--all", "Show the runs of all your projects"),
    ],
    examples: ["ui", "ui --all", "ui --port 4747    # from elsewhere: ssh -L 4747:127.0.0.1:4747 HOST"],
  }),
  command(
    "demo",
    "Start here",
    "See Dogged at work, with no model or key. A scripted agent plays a goal or a backlog.",
    {
      rank: 1,
      args: [{ ...demoKind, isRun: false }],
      flags: [field("--keep", "Keep the scratch repository and its run")],
      examples: ["demo", "demo backlog"],
    },
  ),
  command("mcp", "Set up", "Serve Dogged's tools to Claude Code, Codex or another MCP client, on stdio.", {
    flags: [
      field("--chat <name>", "Own runs under this name, for a client that does not say which chat is calling"),
      field("--wait <time>", "How long a wait lasts if the call does not say, such as 50s (default: 5m)"),
    ],
    examples: ["init --host claude --write", "mcp --chat editor --wait 50s"],
  }),
  command("completions", "Upkeep", "Print the completion script for a shell. It knows this project's plugins.", {
    args: [{ ...shell, isRun: false }],
    examples: ["completions bash >> ~/.bashrc", "completions fish | source"],
  }),
];

/** Does what needs no opened project, and gives the exit code. `undefined`: it has done nothing. */
export async function runOwnCommand(
  name: string,
  input: Record<string, unknown>,
  globals: Globals,
  program: Command,
): Promise<number | undefined> {
  if (name === "mcp") return (await import("@dogged/mcp/source")).serveStdio({ ...input, cwd: globals.cwd });
  if (name === "digest" && !input.send) return (await import("./glance.js")).showDigest(input, globals);
  if (name === "list" && !input.all) return (await import("./glance.js")).showSavedList(globals);
  if (name === "status") return (await import("./glance.js")).showSavedStatus(String(input.id), globals);
  if (name !== "completions") return undefined;
  await write((await import("./completions.js")).completionScript(program, String(input.shell)));
  return 0;
}
