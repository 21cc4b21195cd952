import { DELEGATION_TOOLS, type DelegationTool, delegationTools } from "../delegation/tools.js";
import { ALL_GOAL_TOOLS, type WorkerTool, workerTools } from "./worker-tools.js";

/** The tools of the agent that works in `directory`. Any `agent` but the worker is a delegate, with no say in the goal. */
export function toolsFor(directory: string, agent: string = "worker"): (WorkerTool | DelegationTool)[] {
  return [...(agent === "worker" ? workerTools(directory) : []), ...delegationTools(directory)];
}

/** Every tool that `toolsFor` may give, for a host that must declare them before there is an attempt. */
export const ALL_WORKER_TOOLS: readonly (WorkerTool | DelegationTool)[] = [...ALL_GOAL_TOOLS, ...DELEGATION_TOOLS];
