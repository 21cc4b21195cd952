import type { SessionTicket } from "@dogged/agents";
import { ALL_WORKER_TOOLS, type ToolReply, toolsFor, type WorkerTool } from "@dogged/goal-loop";

export type Declaration = Pick<WorkerTool, "name" | "description" | "input">;

export interface TicketTool extends Declaration {
  call(args: unknown): ToolReply | Promise<ToolReply>;
}

/** The names are those that OpenCode gives the same tools when they come from the `dogged` MCP server. */
function named<Tool extends Declaration>(tool: Tool): Tool {
  return { ...tool, name: `dogged_${tool.name}` };
}

/** OpenCode asks for every tool before there is a worker. */
export const WORKER_TOOLS: readonly Declaration[] = ALL_WORKER_TOOLS.map(named);

/** The tools that the request's `dogged` MCP server would serve. */
export function toolsOfTicket({ request }: SessionTicket): TicketTool[] {
  const [, directory, agent] = request.mcpServers?.dogged?.args ?? [];
  if (directory === undefined || request.access === "none") return [];
  return toolsFor(directory, agent).map((tool) =>
    named({ ...tool, call: (args: unknown) => tool.call(directory, args) }),
  );
}
