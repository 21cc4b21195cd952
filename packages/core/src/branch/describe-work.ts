import type { AgentChoice } from "../contracts/driver.js";
import type { Host } from "../contracts/host.js";
import type { ProfileRequest } from "../contracts/profile.js";
import type { RunState } from "../contracts/run-state.js";
import type { RunWork } from "../contracts/work.js";

/** What a run says of its work. */
export function workOf({ registry }: Host, { state, input }: { state: RunState; input: unknown }): RunWork {
  return registry.runKind(state.kind).work?.(state, input) ?? { title: state.title, goalTerms: {} };
}

/** The request that chooses this agent again, with no wider access. */
export function agentRequestFor({ name, driver, command, model, toolLimits }: AgentChoice): ProfileRequest {
  const agent = name === "command" && driver === "command" ? { agentCmd: command } : { agent: name, model };
  return { ...agent, ...(toolLimits && { toolLimits }) };
}

/** For a kind whose runs are known by a name and arguments. */
export function workOfWorkflow(name: string, args: Readonly<Record<string, string>>, agent: ProfileRequest): RunWork {
  const given = Object.entries(args).filter(([, value]) => value.trim() !== "");
  const task = args.task?.trim();
  return {
    title: task || `Run ${name}`,
    reason: [`Made by the workflow ${name}.`, ...given.map(([key, value]) => `${key}: ${value}`)].join("\n"),
    goalTerms: agent,
  };
}

/** A commit as messages show it. The ids of stored steps hold it too, so its length must stay. */
export const shortCommit = (commit: string): string => commit.slice(0, 10);
