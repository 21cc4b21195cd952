import { builtInDrivers } from "@dogged/agents";
import type { AgentChoice, AgentDriver } from "@dogged/core";
import type { ProgramName } from "../src/index.js";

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
