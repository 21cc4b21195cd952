import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { type Attempt, clipTail, conversationSchema, plainText, type StepType } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { z } from "zod";
import { callWithDelegates } from "../delegation/serve.js";
import { signalIn } from "../machine/claims.js";
import { type TurnResult, turnResultSchema } from "../machine/events.js";
import { joinPrompt } from "../machine/prompt.js";
import { closeDesk, openDesk } from "../tools/desk.js";
import { workerToolsServer } from "../worker-tools-server.js";
import { AGENT_CALL, boundsOf, callInputSchema, callOf } from "./agent-call.js";
import { GoalFiles } from "./goal-files.js";
import { siteSchema } from "./site.js";

const inputSchema = callInputSchema.extend({
  site: siteSchema,
  prompt: z.object({ head: z.string(), tail: z.string() }),
  progressFile: z.string(),
  systemPrompt: z.string().optional(),
  maxTurns: z.number().optional(),
  conversation: conversationSchema.optional(),
  /** The agent program itself keeps a read-only goal from writing. */
  enforcesReadOnly: z.boolean(),
  /** What `get_goal` answers. Absent for an agent that does not speak MCP. */
  goal: z.record(z.string(), z.unknown()).optional(),
});
export type TurnInput = z.infer<typeof inputSchema>;

const PROGRESS_BYTES = 24_000;

/** The end of the progress file, which the worker may have left in any state. */
async function readProgress(path: string, attempt: Attempt): Promise<string> {
  try {
    // Not blocking, in case it is a named pipe.
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const { size } = await file.stat();
      const buffer = Buffer.alloc(Math.min(size, PROGRESS_BYTES));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, size - buffer.length);
      return buffer.toString("utf8", 0, bytesRead);
    } finally {
      await file.close();
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT")) attempt.host.warn(`The progress file cannot be read: ${messageOf(error)}`);
    return "";
  }
}

async function runTurn(input: TurnInput, attempt: Attempt): Promise<TurnResult> {
  const { site, goal, enforcesReadOnly } = input;
  const clean = (text: string): string => attempt.host.redact(plainText(text));
  const guard = new GoalFiles(attempt, site, { couldWrite: !enforcesReadOnly });
  const progress = await readProgress(input.progressFile, attempt);
  const desk = goal && attempt.directory();
  const result = await callWithDelegates(
    attempt,
    AGENT_CALL,
    {
      ...boundsOf(input, attempt),
      prompt: joinPrompt(input.prompt, clean(progress)),
      cwd: site.cwd,
      access: enforcesReadOnly ? "read-only" : "write",
      systemPrompt: input.systemPrompt,
      maxTurns: input.maxTurns,
      conversation: input.conversation,
      extraDirectories: [attempt.artifacts],
      mcpServers: desk ? { dogged: workerToolsServer(desk) } : undefined,
    },
    {
      skipIfHeld: input.hasFallback,
      witness: guard.witness,
      async beforeStart(): Promise<void> {
        if (desk) openDesk(desk, { goal, artifacts: site.readOnly ? attempt.artifacts : undefined });
        await guard.open();
      },
    },
    desk,
  );
  const { reports, ...called } = desk ? closeDesk(desk, clean) : { reports: [] };
  const answer = clipTail(clean(result.text), 8000);
  const written = signalIn(answer);
  // The answer has the last word; a tool call adds its summary and evidence.
  const signal = written.block !== undefined || (written.claim && !("claim" in called)) ? written : called;
  return {
    ...callOf(result, await guard.close(), input, attempt),
    answer: clipTail(answer, 2000),
    conversation: result.conversation,
    reports,
    ...signal,
  };
}

/** One attempt of one turn: the agent, and then the undoing of what it did to protected files. */
export const turnStep: StepType<TurnInput, TurnResult> = {
  name: "goal-turn",
  input: inputSchema,
  result: turnResultSchema,
  run: runTurn,
};
