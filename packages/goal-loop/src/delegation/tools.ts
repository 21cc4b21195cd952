import { type Clock, systemClock } from "@dogged/system";
import { z } from "zod";
import type { ToolReply, WorkerTool } from "../tools/worker-tools.js";
import { isTrayOpen, leaveTask, readAnswer, TASK_ID, taskIds, taskSchema } from "./tray.js";

/** A worker's tool that waits for another process. */
export interface DelegationTool extends Omit<WorkerTool, "call"> {
  call(desk: string, args: unknown, clock?: Clock): Promise<ToolReply>;
}

/** Several agents give up on a tool call after a minute. */
const LONGEST_CALL_MS = 50_000;
const POLL_MS = 100;

const OVER: ToolReply = { ok: false, text: "The turn that this tool belongs to is over. Nothing was changed." };

async function answerTo(desk: string, id: string, clock: Clock): Promise<ToolReply> {
  for (const until = clock.now() + LONGEST_CALL_MS; clock.now() < until; await clock.sleep(POLL_MS)) {
    const answer = readAnswer(desk, id);
    if (answer || !isTrayOpen(desk)) return answer ?? OVER;
  }
  const text = `Task ${id} is not done yet. Call await_delegate with that id. If you end your turn, the task is ended.`;
  return { ok: true, text };
}

function tool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  input: Schema,
  act: (desk: string, args: z.output<Schema>, clock: Clock) => Promise<ToolReply>,
): DelegationTool {
  return {
    ...{ name, description, input },
    async call(desk, args, clock = systemClock): Promise<ToolReply> {
      const parsed = input.safeParse(args ?? {});
      if (!parsed.success) return { ok: false, text: z.prettifyError(parsed.error) };
      return isTrayOpen(desk) ? act(desk, parsed.data, clock) : OVER;
    },
  };
}

const TOOLS: readonly DelegationTool[] = [
  tool(
    "delegate",
    "Have another agent do one self-contained task in this workspace, with a fresh context, and get its answer. " +
      "You stay answerable for the result. If no slot is free it is refused at once.",
    taskSchema,
    async (desk, task, clock) => answerTo(desk, await leaveTask(desk, task), clock),
  ),
  tool(
    "await_delegate",
    "Wait on for a delegated task that was not done yet.",
    z.object({ id: z.string().regex(TASK_ID) }),
    async (desk, { id }, clock) =>
      taskIds(desk).includes(id) ? answerTo(desk, id, clock) : { ok: false, text: `This turn has no task ${id}.` },
  ),
];

/** None, unless the agent at this desk may delegate. */
export function delegationTools(desk: string): readonly DelegationTool[] {
  return isTrayOpen(desk) ? TOOLS : [];
}
