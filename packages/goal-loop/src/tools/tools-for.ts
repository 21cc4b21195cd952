import { type DelegationTool, delegationTools } from "../delegation/tools.js";
import { type WorkerTool, workerTools } from "./worker-tools.js";

/** The tools of the agent that works in `directory`. Any `agent` but the worker is a delegate, with no say in the goal. */
export function toolsFor(directory: string, agent: string = "worker"): (WorkerTool | DelegationTool)[] {
  return [...(agent === "worker" ? workerTools(directory) : []), ...delegationTools(directory)];
}
