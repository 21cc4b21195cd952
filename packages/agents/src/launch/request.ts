import { join } from "node:path";
import type { AgentRequest, DriverContext, McpServer } from "@dogged/core";
import { writeDurably } from "@dogged/system";

/** A flag with its value, or nothing where there is no value. */
export function option(flag: string, value: string | undefined): string[] {
  return value === undefined ? [] : [flag, value];
}

/** For programs that take no system prompt. */
export function promptWithInstructions({ systemPrompt, prompt }: AgentRequest): string {
  return systemPrompt ? `${systemPrompt}\n\n${prompt}` : prompt;
}

/** The MCP servers that the request's access lets the agent use. */
export function usableServers({ access, mcpServers = {} }: AgentRequest): [name: string, server: McpServer][] {
  return access === "none" ? [] : Object.entries(mcpServers);
}

/** Writes one of the driver's own files, and returns its path. A running agent never sees half of it. */
export async function driverFile(context: DriverContext, name: string, content: string): Promise<string> {
  const path = join(context.directory, name);
  await writeDurably(path, content);
  return path;
}

/** The system prompt as a file, because one argument holds only so much, and other users can read arguments. */
export async function systemPromptFile(
  { systemPrompt }: AgentRequest,
  context: DriverContext,
): Promise<string | undefined> {
  return systemPrompt ? await driverFile(context, "system-prompt.md", systemPrompt) : undefined;
}

/** Whether the user's own arguments hold one of `flags`, which the program would refuse to see twice. */
export function userPassed({ agent }: Pick<AgentRequest, "agent">, ...flags: readonly string[]): boolean {
  return agent.args?.some((argument) => flags.includes(argument.split("=")[0] ?? "")) ?? false;
}

/** The user's arguments, less each of `flags` and its value: for a restricted call, which they must not widen. */
export function withoutOption(args: readonly string[] | undefined, ...flags: readonly string[]): string[] {
  return (args ?? []).filter(
    (argument, index, all) => !flags.includes(argument.split("=")[0] ?? "") && !flags.includes(all[index - 1] ?? ""),
  );
}

/** The values of an option in each of its forms: `--long V`, `--long=V`, `-s V`, `-s=V` and `-sV`. */
export function valuesOf(args: readonly string[], long: string, short?: string): string[] {
  const starts = [`${long}=`, ...(short ? [`${short}=`, short] : [])];
  return args.flatMap((argument, index) => {
    if (argument === long || argument === short) return args[index + 1] ?? [];
    const name = starts.find((start) => argument.startsWith(start));
    return name ? argument.slice(name.length) : [];
  });
}
