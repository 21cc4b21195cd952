import { type Clock, systemClock } from "@dogged/system";
import { z } from "zod";
import { type ToolReply, TURN_OVER, type WorkerTool } from "../tools/worker-tools.js";
import { acceptsTasks, leaveTask, readAnswer, TASK_ID, taskIds, taskSchema } from "./task-files.js";

/** A worker's tool that waits for another process. */
export interface DelegationTool extends Omit<WorkerTool, "call"> {
  call(directory: string, args: unknown, clock?: Clock): Promise<ToolReply>;
}

/** Several agents give up on a tool call after a minute. */
const LONGEST_CALL_MS = 50_000;
const POLL_MS = 100;

async function answerTo(directory: string, id: string, clock: Clock): Promise<ToolReply> {
  for (const until = clock.now() + LONGEST_CALL_MS; clock.now() < until; await clock.sleep(POLL_MS)) {
    const answer = readAnswer(directory, id);
    if (answer || !acceptsTasks(directory)) return answer ?? TURN_OVER;
  }
  const text = `Task ${id} is not done yet. Call await_delegate with that id. If you end your turn, the task is ended.`;
  return { ok: true, text };
}

function tool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  input: Schema,
  act: (directory: string, args: z.output<Schema>, clock: Clock) => Promise<ToolReply>,
): DelegationTool {
  return {
    ...{ name, description, input },
    async call(directory, args, clock = systemClock): Promise<ToolReply> {
      const parsed = input.safeParse(args ?? {});
      if (!parsed.success) return { ok: false, text: z.prettifyError(parsed.error) };
      return acceptsTasks(directory) ? act(directory, parsed.data, clock) : TURN_OVER;
    },
  };
}

export const DELEGATION_TOOLS: readonly DelegationTool[] = [
  tool(
    "delegate",
    "Have another agent do one self-contained task in this workspace, with a fresh context, and get its answer. " +
      "You stay answerable for the result. If no slot is free it is refused at once.",
    taskSchema,
    async (directory, task, clock) => answerTo(directory, await leaveTask(directory, task), clock),
  ),
  tool(
    "await_delegate",
    "Wait on for a delegated task that was not done yet.",
    z.object({ id: z.string().regex(TASK_ID) }),
    async (directory, { id }, clock) =>
      taskIds(directory).includes(id)
        ? answerTo(directory, id, clock)
        : { ok: false, text: `This turn has no task ${id}.` },
  ),
];

/** None, unless the agent in this directory may delegate. */
export function delegationTools(directory: string): readonly DelegationTool[] {
  return acceptsTasks(directory) ? DELEGATION_TOOLS : [];
}
