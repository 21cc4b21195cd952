import type { SessionTicket } from "@dogged/agents";
import { delegationTools, type ToolReply, type WorkerTool, workerTools } from "@dogged/goal-loop";
import { z } from "zod";

export type Declaration = Pick<WorkerTool, "name" | "description" | "input">;

export interface DeskTool extends Declaration {
  call(args: unknown): ToolReply | Promise<ToolReply>;
}

/** Only some desks have these, but OpenCode asks for every tool before there is a desk. The desk's own checks the call. */
const OCCASIONAL: readonly Declaration[] = [
  {
    name: "save_artifact",
    description: "Write a file in the goal's artifact folder. It replaces a file of that name.",
    input: z.object({ name: z.string().describe("A relative path, such as report.md"), content: z.string() }),
  },
  {
    name: "delegate",
    description: "Have another agent do one self-contained task in this workspace, and get its answer.",
    input: z.object({
      task: z.string().describe("All that the delegate needs to know: it sees nothing else"),
      readOnly: z.boolean().optional().describe("It may change no file"),
    }),
  },
  {
    name: "await_delegate",
    description: "Wait on for a delegated task that was not done yet.",
    input: z.object({ id: z.string() }),
  },
];

/** The names are those that OpenCode gives the same tools when they come from the `dogged` MCP server. */
function named<Tool extends Declaration>(tool: Tool): Tool {
  return { ...tool, name: `dogged_${tool.name}` };
}

/** Every tool that a worker may be given. A desk that is not open has those that all goals have. */
export const WORKER_TOOLS: readonly Declaration[] = [...workerTools("/dev/null"), ...OCCASIONAL].map(named);

/** The tools that the request's `dogged` MCP server would serve. */
export function deskTools({ request }: SessionTicket): DeskTool[] {
  const [, desk, agent = "worker"] = request.mcpServers?.dogged?.args ?? [];
  if (desk === undefined || request.access === "none") return [];
  const tools = [...(agent === "worker" ? workerTools(desk) : []), ...delegationTools(desk)];
  return tools.map((tool) => named({ ...tool, call: (args: unknown) => tool.call(desk, args) }));
}
