import { constants, existsSync } from "node:fs";
import { mkdir, open, readdir } from "node:fs/promises";
import { dirname } from "node:path";
import {
  type AgentCall,
  type Attempt,
  clipTail,
  conversationSchema,
  mayHaveRefused,
  pathsBetween,
  plainText,
  type StepSummary,
  type StepType,
} from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { z } from "zod";
import { callWithDelegates } from "../delegation/serve.js";
import { signalIn } from "../machine/claims.js";
import { turnResultSchema } from "../machine/events.js";
import { joinPrompt } from "../machine/prompt.js";
import { acceptToolCalls, collectToolCalls, toolDirectoryIn } from "../tools/tool-calls.js";
import { workerToolsServer } from "../worker-tools-server.js";
import { AGENT_CALL, boundsOf, callInputSchema, callOf, summarizeCall } from "./agent-call.js";
import { goalContextSchema, goalFiles } from "./goal-files.js";

const inputSchema = callInputSchema.extend({
  site: goalContextSchema,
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

/** The paths are for reports, and stay out of the goal's own events. */
const resultSchema = turnResultSchema.extend({ changed: z.array(z.string()).optional() });
type TurnAttempt = z.infer<typeof resultSchema>;

const PROGRESS_BYTES = 24_000;

/** The end of the progress file, which the worker may have left in any state. */
async function readProgress(path: string, attempt: Attempt): Promise<string> {
  try {
    // Not blocking, in case it is a named pipe.
    const flags = constants.O_RDONLY | constants.O_NONBLOCK;
    // A link that the worker has left could lead to what its sandbox hides.
    const file = await open(path, dirname(path) === attempt.artifacts ? flags | constants.O_NOFOLLOW : flags);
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

/** The top of the artifact folder, which the worker may have removed. A folder ends in a slash. */
async function listArtifacts({ artifacts, host }: Attempt): Promise<string[]> {
  const entries = existsSync(artifacts) ? await readdir(artifacts, { withFileTypes: true }) : [];
  return entries.map((entry) => host.redact(plainText(entry.name)) + (entry.isDirectory() ? "/" : "")).sort();
}

async function runTurn(input: TurnInput, attempt: Attempt): Promise<TurnAttempt> {
  const { site: context, goal, enforcesReadOnly } = input;
  const clean = (text: string): string => attempt.host.redact(plainText(text));
  const watch = goalFiles(attempt, context, { couldWrite: !enforcesReadOnly });
  const progress = await readProgress(input.progressFile, attempt);
  const toolDirectory = goal && toolDirectoryIn(attempt.directory());
  const call: AgentCall = {
    ...boundsOf(input, attempt),
    prompt: joinPrompt(input.prompt, clean(progress), await listArtifacts(attempt)),
    cwd: context.cwd,
    access: enforcesReadOnly ? "read-only" : "write",
    systemPrompt: input.systemPrompt,
    maxTurns: input.maxTurns,
    conversation: input.conversation,
    extraDirectories: [attempt.artifacts],
    writesTo: toolDirectory ? [toolDirectory] : undefined,
    mcpServers: toolDirectory ? { dogged: workerToolsServer(toolDirectory) } : undefined,
  };
  const beforeStart = async (): Promise<void> => {
    const artifacts = context.readOnly ? attempt.artifacts : undefined;
    if (toolDirectory) acceptToolCalls(toolDirectory, { goal, artifacts });
    if (!progress && existsSync(context.cwd)) await mkdir(dirname(input.progressFile), { recursive: true });
    await watch.open();
  };
  const options = { skipIfHeld: input.hasFallback, witness: watch.guard.witness, beforeStart };
  const result = await callWithDelegates(attempt, AGENT_CALL, call, options, toolDirectory);
  const { reports, ...called } = toolDirectory ? collectToolCalls(toolDirectory, clean) : { reports: [] };
  const answer = clipTail(clean(result.text), 8000);
  const written = signalIn(answer);
  // The answer has the last word; a tool call adds its summary and evidence.
  const signal = written.block !== undefined || (written.claim && !("claim" in called)) ? written : called;
  const files = await watch.close();
  return {
    ...callOf(result, files, input, attempt),
    changed: await pathsBetween(attempt.snapshots(context.cwd), files.before, files.after),
    refusedConversation: mayHaveRefused(input.conversation, result) || undefined,
    answer: clipTail(answer, 2000),
    conversation: result.conversation,
    reports,
    ...signal,
  };
}

/** One attempt of one turn: the agent, and then the undoing of what it did to protected files. */
export const turnStep: StepType<TurnInput, TurnAttempt> = {
  name: "goal-turn",
  input: inputSchema,
  result: resultSchema,
  run: runTurn,
  summarize(result, { prompt }): StepSummary {
    const { outcome, block, answer, changed, files } = result;
    const asks = outcome === "ok" && block !== undefined;
    return {
      ...(asks ? { status: "blocked", category: "agent-blocked", message: block } : summarizeCall(result)),
      changed,
      texts: [
        { name: "prompt", text: joinPrompt(prompt) },
        { name: "answer", text: answer },
      ],
      files: { undone: files.patch },
    };
  },
};
