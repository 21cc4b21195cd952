import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { messageOf } from "@dogged/errors";
import { z } from "zod";
import { acceptsToolCalls, leaveCall, readBrief } from "./tool-calls.js";

export const replySchema = z.object({ ok: z.boolean(), text: z.string() });
export type ToolReply = z.infer<typeof replySchema>;

export const TURN_OVER: ToolReply = {
  ok: false,
  text: "The turn that this tool belongs to is over. Nothing was changed.",
};

/** A tool of a goal's worker. `directory` is that of the attempt that it was given to. */
export interface WorkerTool {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodObject;
  /** Checks its arguments, and never throws. A call for an attempt that is over changes nothing. */
  call(directory: string, args: unknown): ToolReply;
}

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  act: (directory: string, args: z.infer<z.ZodObject<Shape>>) => string | ToolReply,
): WorkerTool {
  const input = z.object(shape);
  return {
    name,
    description,
    input,
    call(directory: string, args: unknown): ToolReply {
      const parsed = input.safeParse(args ?? {});
      if (!parsed.success) return { ok: false, text: z.prettifyError(parsed.error) };
      if (!acceptsToolCalls(directory)) return TURN_OVER;
      try {
        const reply = act(directory, parsed.data);
        return typeof reply === "string" ? { ok: true, text: reply } : reply;
      } catch (error) {
        return { ok: false, text: messageOf(error) };
      }
    },
  };
}

const words = (most: number, what: string): z.ZodString => z.string().trim().min(1).max(most).describe(what);

/** Through a link. `folder` need not exist yet. */
function leadsOut(root: string, folder: string): boolean {
  if (!existsSync(folder)) return leadsOut(root, dirname(folder));
  return !(realpathSync(folder) + sep).startsWith(realpathSync(root) + sep);
}

const saveArtifact = tool(
  "save_artifact",
  "Write a file in the goal's artifact folder, such as report.md or progress.md. It replaces a file of that name.",
  {
    name: words(200, "A relative path, such as report.md").regex(/^(?!.*(^|\/)\.\.?(\/|$))[^/\0][^\0]*(?<!\/)$/s),
    content: z.string().max(4_000_000),
  },
  (directory, { name, content }) => {
    const { artifacts } = readBrief(directory);
    if (artifacts === undefined) return { ok: false, text: "Write to the artifact folder with your own tools." };
    const path = join(artifacts, name);
    if (leadsOut(artifacts, dirname(path))) return { ok: false, text: "That path leads out of the artifact folder." };
    // In a sandbox, no file can be renamed from one of the writable folders to another.
    const staged = join(dirname(path), `.artifact-${process.pid}.tmp`);
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(staged, content, { flush: true });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
    return `Saved as ${path}.`;
  },
);

const GOAL_TOOLS: readonly WorkerTool[] = [
  tool(
    "get_goal",
    "Read the goal: its contract, counters, last error and latest verification attempts.",
    {},
    (directory) => JSON.stringify(readBrief(directory).goal, null, 1),
  ),
  tool(
    "report_goal_progress",
    "Record what you have done and what comes next. Later turns are shown it.",
    { summary: words(4000, "What is done"), nextStep: words(2000, "What comes next").optional() },
    (directory, report) => {
      leaveCall(directory, { type: "report", ...report });
      return "Recorded.";
    },
  ),
  tool(
    "complete_goal",
    "Claim that the objective is met. The host runs its own checks when your turn ends, and only they can end the goal.",
    { summary: words(4000, "What you did"), evidence: words(8000, "For each requirement, what shows that it is met") },
    (directory, claim) => {
      leaveCall(directory, { type: "claim", ...claim });
      return "Your claim is recorded. End your turn now with a short answer; the checks run after it.";
    },
  ),
  tool(
    "block_goal",
    "Stop the goal and ask for a person, when you cannot go on or the objective and the checks conflict.",
    { reason: words(2000, "What is in the way"), needed: words(2000, "What you need from the user").optional() },
    (directory, { reason, needed }) => {
      leaveCall(directory, { type: "block", reason: needed ? `${reason}\nNeeded: ${needed}` : reason });
      return "Recorded. End your turn now with a short answer; the user will be asked.";
    },
  ),
];

export const ALL_GOAL_TOOLS: readonly WorkerTool[] = [...GOAL_TOOLS, saveArtifact];

/** A read-only goal's worker has no other way to write, so it gets `save_artifact` too. */
export function workerTools(directory: string): readonly WorkerTool[] {
  return acceptsToolCalls(directory) && readBrief(directory).artifacts !== undefined ? ALL_GOAL_TOOLS : GOAL_TOOLS;
}
