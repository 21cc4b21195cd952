import { type Attempt, clip, conversationSchema, plainText, type StepSummary, type StepType } from "@dogged/core";
import { z } from "zod";
import { type Compaction, compactionSchema } from "../machine/events.js";
import { AGENT_CALL, boundsOf, callInputSchema, callOf, summarizeCall } from "./agent-call.js";
import { goalContextSchema, goalFiles } from "./goal-files.js";

const inputSchema = callInputSchema.extend({
  site: goalContextSchema,
  conversation: conversationSchema.optional(),
  systemPrompt: z.string().optional(),
  /** The program compacts the conversation itself, and is not asked for a summary. */
  own: z.boolean(),
});
type CompactInput = z.infer<typeof inputSchema>;

const LONGEST_SUMMARY = 12_000;
const KEEP =
  "Keep what the user has told you, the decisions taken and why, what was tried and failed, the files that matter, " +
  "and what is left to do.";
const SUMMARISE =
  "# Summarise this conversation\n\nThe work goes on in a new conversation, which gets the objective and your answer " +
  `to this message. ${KEEP} Use no tool, and answer with the summary alone, in at most 1000 words.\n`;

async function runCompact(input: CompactInput, attempt: Attempt): Promise<Compaction> {
  const { site: context, own, conversation, systemPrompt } = input;
  const { readOnly } = attempt.host.registry.driver(input.agent.driver).capabilities;
  const watch = goalFiles(attempt, context, { couldWrite: true });
  // A conversation that goes on must not be left with less access than its turns have.
  const access = readOnly && (!own || context.readOnly) ? "read-only" : "write";
  const asked = own ? { prompt: KEEP, compact: true } : { prompt: SUMMARISE };
  const result = await attempt.agent(
    AGENT_CALL,
    { ...boundsOf(input, attempt), ...asked, cwd: context.cwd, access, conversation, systemPrompt },
    { beforeStart: watch.open, witness: watch.guard.witness, skipIfHeld: input.hasFallback },
  );
  const said = !own && (result.outcome === "ok" || result.outcome === "output-limit") ? result.text.trim() : "";
  const summary = clip(attempt.host.redact(plainText(said)), LONGEST_SUMMARY) || undefined;
  return { ...callOf(result, await watch.close(), input, attempt), own, summary, conversation: result.conversation };
}

/** One attempt at making the worker's conversation short. It is no turn, and can claim nothing. */
export const compactStep: StepType<CompactInput, Compaction> = {
  name: "goal-compact",
  input: inputSchema,
  result: compactionSchema,
  run: runCompact,
  summarize: ({ summary, ...call }): StepSummary => ({
    ...summarizeCall(call),
    texts: summary ? [{ name: "answer", text: summary }] : [],
  }),
};
