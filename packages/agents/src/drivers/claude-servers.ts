import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentRequest, DriverContext } from "@dogged/core";
import { z } from "zod";
import { foldersUpFrom, parseSettings, settingsAt } from "../launch/settings.js";

const serversSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });
const projectsSchema = z.object({ projects: z.record(z.string(), z.unknown()) });

/** The values of `--mcp-config`, which takes any number of files or JSON texts. */
function givenConfigs(args: readonly string[]): string[] {
  let flag = "";
  return args
    .flatMap((argument) => argument.split(/(?<=^--mcp-config)=/))
    .filter((argument) => {
      if (argument.startsWith("-")) flag = argument;
      return flag === "--mcp-config" && argument !== flag;
    });
}

/**
 * The MCP servers that the user has set up, as the names of their tools have them. No rule of Claude Code allows every
 * server at once. A name that it does not load here does no harm.
 */
export async function usersServers({ agent, cwd }: AgentRequest, { env }: DriverContext): Promise<string[]> {
  const own = await settingsAt(join(env.CLAUDE_CONFIG_DIR || env.HOME || homedir(), ".claude.json"));
  const others = await Promise.all([
    ...foldersUpFrom(cwd).map((directory) => settingsAt(join(directory, ".mcp.json"))),
    ...givenConfigs(agent.args ?? []).map((given) => parseSettings(given) ?? settingsAt(resolve(cwd, given))),
  ]);
  // A worktree has the servers of its repository, which lies elsewhere.
  const projects = Object.values(projectsSchema.safeParse(own).data?.projects ?? {});
  const names = [own, ...projects, ...others].flatMap((settings) =>
    Object.keys(serversSchema.safeParse(settings).data?.mcpServers ?? {}),
  );
  return [...new Set(names.map((name) => name.replace(/[^\w-]/g, "_")))];
}
