import type { LimitSettings } from "@dogged/sdk";
import { type Command, InvalidArgumentError, Option } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function count(text: string): number {
  const value = /^\d+$/.test(text) ? Number(text) : 0;
  if (value >= 1 && Number.isSafeInteger(value)) return value;
  throw new InvalidArgumentError("Expected a whole number, 1 or more.");
}

function dollars(text: string): number {
  const value = /^\$?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Expected US dollars above 0, such as 2.50.");
}

/** Only the form is checked here, to name the flag. The sdk reads it. */
export function duration(text: string): string {
  if (/^(\d+(\.\d+)?(ms|s|m|h|d))+$/.test(text) && /[1-9]/.test(text)) return text;
  throw new InvalidArgumentError("Expected a duration such as 90s, 5m or 2h.");
}

type LimitFlag = readonly [flag: string, description: string, parse: (text: string) => number | string];

const LIMIT_FLAGS: readonly LimitFlag[] = [
  ["--max-turns <n>", "a goal's turns (default: 50)", count],
  ["--max-rejections <n>", "a goal's rejected claims (default: 3)", count],
  ["--max-no-progress <n>", "a goal's turns in a row without progress (default: 3)", count],
  ["--max-failures <n>", "failed attempts in a row (default: 5)", count],
  ["--max-calls <n>", "agent calls", count],
  ["--max-tokens <n>", "tokens, cached ones included", count],
  ["--max-cost <dollars>", "cost, as the agent reports it", dollars],
  ["--max-time <duration>", "time spent working, such as 90s, 5m or 2h", duration],
  ["--turn-timeout <duration>", "one agent call (default: 30m)", duration],
  ["--check-timeout <duration>", "one check or command (default: 10m)", duration],
  ["--idle-timeout <duration>", "an agent's silence outside a tool call (default: 10m)", duration],
  ["--tool-timeout <duration>", "one tool call (default: none of its own)", duration],
];

export function withLimitFlags(command: Command): Command {
  for (const [flag, description, parse] of LIMIT_FLAGS) {
    command.addOption(new Option(flag, description).argParser(parse).helpGroup("Limits:"));
  }
  return command;
}

export function limitsIn(flags: LimitSettings): LimitSettings {
  const names = LIMIT_FLAGS.map(([flag]) => new Option(flag).attributeName());
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

export interface AgentFlags {
  readonly agent?: string;
  readonly agentCmd?: string;
  readonly model?: string;
}

export function withAgentFlags(command: Command): Command {
  const flags = [
    new Option("--agent <name>", "pi, opencode, codex, claude, gemini, or one from the config").conflicts("agentCmd"),
    new Option("--model <model>", "the model, in the agent's own spelling"),
    new Option("--agent-cmd <cmd>", "any shell command as the agent: prompt on stdin, answer on stdout"),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Agent:"));
  return command;
}

export function agentIn({ agent, agentCmd, model }: AgentFlags): AgentFlags {
  return {
    ...(agent !== undefined && { agent }),
    ...(agentCmd !== undefined && { agentCmd }),
    ...(model !== undefined && { model }),
  };
}

export const DETACH: readonly [string, string] = [
  "--detach",
  "return at once, and leave the run to a background process",
];
