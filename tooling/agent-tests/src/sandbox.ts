import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { McpServer } from "@dogged/core";
import {
  type ModelScript,
  type OnFinished,
  type ScriptedModel,
  scratchDirectory,
  scriptedModel,
  writeFiles,
} from "@dogged/testkit";
import { AGENT_NODE, CLAUDE_ADAPTER, COMPILE_CACHE } from "./install.js";
import { PROGRAMS, type Program, type ProgramName } from "./programs.js";

/** All that a sandbox's PATH has of this machine, so that no agent installed on it can start. */
const UTILITIES =
  "sh bash env git ps pgrep sysctl uname id which cat ls mkdir rm mv cp chmod touch head tail grep sed tr cut sleep dirname basename";

export interface SandboxOptions {
  readonly script: ModelScript;
  /** The project's files, which are committed. */
  readonly files?: Readonly<Record<string, string>>;
  /** MCP servers in the user's own config. */
  readonly userServers?: Readonly<Record<string, McpServer>>;
}

export interface Sandbox {
  readonly program: Program;
  readonly model: ScriptedModel;
  /** A scratch directory, which holds all the others. */
  readonly root: string;
  readonly home: string;
  /** A git repository. */
  readonly project: string;
  /** A whole environment: nothing is to be inherited. It has `DOGGED_HOME`. */
  readonly env: Readonly<Record<string, string>>;
}

/** Puts programs of this machine on a sandbox's PATH. */
export function linkPrograms(bin: string, names: string): void {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  for (const utility of names.split(" ")) {
    const found = directories.map((directory) => join(directory, utility)).find(existsSync);
    if (found) symlinkSync(found, join(bin, utility));
  }
}

function fillPath(bin: string, name: ProgramName): void {
  linkPrograms(bin, UTILITIES);
  symlinkSync(AGENT_NODE, join(bin, "node"));
  symlinkSync(PROGRAMS[name].executable, join(bin, name));
  if (name === "claude") symlinkSync(CLAUDE_ADAPTER, join(bin, "claude-agent-acp"));
}

/** A machine in miniature, where one real agent is installed and talks to a scripted model. */
export async function agentSandbox(
  name: ProgramName,
  options: SandboxOptions,
  onFinished: OnFinished,
): Promise<Sandbox> {
  const root = scratchDirectory(onFinished);
  const model = await scriptedModel(options.script);
  onFinished(() => model.close());
  const directory = (child: string): string => {
    mkdirSync(join(root, child));
    return join(root, child);
  };
  const [bin, home, project] = [directory("bin"), directory("home"), directory("project")];
  const program = PROGRAMS[name];
  const setUp = program.setUp(model.url, { ...options.userServers });
  const env = {
    PATH: bin,
    HOME: home,
    TMPDIR: directory("tmp"),
    SHELL: join(bin, "bash"),
    DOGGED_HOME: join(root, "dogged"),
    DO_NOT_TRACK: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    NODE_COMPILE_CACHE: COMPILE_CACHE,
    ...setUp.env,
  };
  fillPath(bin, name);
  writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n", ...setUp.files });
  writeFiles(project, options.files ?? {});
  for (const command of ["init --quiet --initial-branch=main", "add --all", "commit --quiet --allow-empty -m Start"]) {
    execFileSync("git", command.split(" "), { cwd: project, env });
  }
  return { program, model, root, home, project, env };
}
