import type { Dogged } from "../dogged.js";
import type { GoalInput } from "./tool.js";

/** A `prepareGoal` that gives a goal the host's own agent and model, unless the call or the config chooses. */
export function preferAgent(dogged: Dogged, agent: string, model?: string): (goal: GoalInput) => Promise<GoalInput> {
  return async (goal) => {
    const { config, runtime } = dogged;
    const { registry, env, project } = runtime.host;
    if (goal.role !== undefined || (goal.agent ?? config.agent ?? agent) !== agent) return goal;
    const { driver = agent, ...entry } = config.agents?.[agent] ?? {};
    if (await registry.driver(driver).unavailable({ ...entry, name: agent, driver }, env, project.root)) return goal;
    return { ...goal, agent, model: goal.model ?? ((config.model ?? entry.model) ? undefined : model) };
  };
}
