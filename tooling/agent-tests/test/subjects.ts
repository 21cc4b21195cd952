import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtInDrivers } from "@dogged/agents";
import type { AgentChoice, AgentDriver } from "@dogged/core";
import { onTestFinished } from "vitest";
import { agentSandbox, type ProgramName, type Sandbox, type SandboxOptions } from "../src/index.js";

export interface Subject {
  name: string;
  program: ProgramName;
  agent: AgentChoice;
  driver: AgentDriver;
}

function subject(name: string, program: ProgramName, command?: string): Subject {
  const driver = builtInDrivers.find((candidate) => candidate.name === name);
  if (!driver) throw new Error(`There is no driver named ${name}.`);
  return { name, program, agent: { name, driver: name, command }, driver };
}

export const SUBJECTS = [
  subject("pi", "pi"),
  subject("opencode", "opencode"),
  subject("codex", "codex"),
  subject("claude", "claude"),
  subject("gemini", "gemini"),
  subject("acp", "opencode", "opencode acp"),
];

/** A second agent behind the same driver. */
export const CLAUDE_OVER_ACP = { ...subject("acp", "claude", "claude-agent-acp"), name: "claude-over-acp" };

/** Gemini CLI as it is run where ACP cannot be used. It has no MCP tools then. */
export const GEMINI_DIRECT = { ...subject("gemini", "gemini"), name: "gemini-direct" };

/** Replaces top-level keys of a settings file. */
export function amend(path: string, settings: object): void {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...settings }));
}

export async function sandboxFor(subject: Subject, options: SandboxOptions): Promise<Sandbox> {
  const sandbox = await agentSandbox(subject.program, options, onTestFinished);
  if (subject !== GEMINI_DIRECT) return sandbox;
  amend(join(sandbox.home, ".gemini/settings.json"), { security: {} });
  return { ...sandbox, env: { ...sandbox.env, GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key" } };
}
