import { join } from "node:path";
import type { AgentRequest, LaunchSite, McpServer } from "@dogged/core";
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
export async function siteFile(site: LaunchSite, name: string, content: string): Promise<string> {
  const path = join(site.directory, name);
  await writeDurably(path, content);
  return path;
}

/** The system prompt as a file, because one argument holds only so much, and other users can read arguments. */
export async function systemPromptFile({ systemPrompt }: AgentRequest, site: LaunchSite): Promise<string | undefined> {
  return systemPrompt ? await siteFile(site, "system-prompt.md", systemPrompt) : undefined;
}
