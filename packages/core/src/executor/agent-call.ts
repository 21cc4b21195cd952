import { existsSync } from "node:fs";
import { clip } from "@dogged/text";
import type { AgentDriver } from "../contracts/driver.js";
import { type AgentCall, type AgentResult, durationOf } from "../contracts/executor.js";
import { addUsage, totalTokens } from "../contracts/usage.js";
import { type Admit, runStart } from "./agent-start.js";
import { isCallAlive, readResult, recordResult, startDirectory } from "./call-directory.js";
import type { LocalCall } from "./local-call.js";
import { isSpent } from "./meter.js";
import { repairPrompt, restatedRepairPrompt, withSchema, wrapUpPrompt } from "./prompts.js";
import type { Slot } from "./slots.js";
import { checkAnswer } from "./structured.js";

const DEFAULT_GRACE_TURNS = 3;

/** The later start's result, with the totals of both. */
function merge(earlier: AgentResult, later: AgentResult): AgentResult {
  const toolCalls = new Map(Object.entries(earlier.toolCalls));
  for (const [name, count] of Object.entries(later.toolCalls)) toolCalls.set(name, (toolCalls.get(name) ?? 0) + count);
  const usage = addUsage(earlier.usage, later.usage);
  // Time between starts is not counted: it may be the hours until someone resumed the run.
  const times = { startedAt: earlier.startedAt, workedMs: durationOf(earlier) + durationOf(later) };
  return { ...later, usage, toolCalls: Object.fromEntries(toolCalls), ...times };
}

const hasAnswer = ({ outcome }: AgentResult): boolean => outcome === "ok" || outcome === "empty-output";

/**
 * Takes a call through its starts. What comes next depends only on the results before it, so a second run of this
 * finds the same starts in the same directories.
 */
async function converse(call: AgentCall, driver: AgentDriver, local: LocalCall, admit: Admit): Promise<AgentResult> {
  const { schema, allowance = {}, graceTurns = DEFAULT_GRACE_TURNS } = call;
  let number = 1;
  const first = withSchema(call.prompt, schema);
  let result = await runStart({ number, call: { ...call, prompt: first } }, driver, local, admit);

  const conversation = (): AgentResult["conversation"] =>
    driver.capabilities.conversation ? result.conversation : undefined;
  const canGoOn = (): boolean =>
    existsSync(startDirectory(local.directory, number + 1)) ||
    (durationOf(result) < call.timeoutMs && !isSpent(result.usage, allowance));
  const goOn = async (prompt: string): Promise<void> => {
    const left = {
      timeoutMs: Math.max(1, call.timeoutMs - durationOf(result)),
      maxTurns: call.maxTurns === undefined ? undefined : Math.max(1, graceTurns),
      allowance: {
        tokens: allowance.tokens === undefined ? undefined : allowance.tokens - totalTokens(result.usage),
        cost: allowance.cost === undefined ? undefined : allowance.cost - (result.usage.cost ?? 0),
      },
    };
    const next = { ...call, ...left, prompt: withSchema(prompt, schema), conversation: conversation() };
    const later = await runStart({ number: ++number, call: next, asked: call }, driver, local, admit);
    result = merge(result, later);
  };

  if (result.endedBy === "max-turns" && graceTurns > 0 && conversation() && canGoOn()) {
    await goOn(wrapUpPrompt(graceTurns));
  }
  if (!schema || !hasAnswer(result)) return result;

  let checked = await checkAnswer(result.text, schema);
  if (!checked.ok && !checked.permanent && canGoOn()) {
    const { problem } = checked;
    await goOn(conversation() ? repairPrompt(problem) : restatedRepairPrompt(call.prompt, result.text, problem));
    if (!hasAnswer(result)) return result;
    checked = await checkAnswer(result.text, schema);
  }
  if (checked.ok) return { ...result, structured: checked.value };
  const error = clip(local.clean(checked.problem), 4000);
  return { ...result, outcome: "invalid-output", error, permanent: checked.permanent };
}

export async function runAgent(call: AgentCall, driver: AgentDriver, local: LocalCall): Promise<AgentResult> {
  const { context, directory, slots } = local;
  const recorded = readResult(directory);
  if (recorded) return recorded;

  let slot: Slot | undefined;
  if (existsSync(startDirectory(directory, 1)) && !call.outsideCap) {
    await context.assertOwner();
    slot = await slots.adopt(directory);
  }
  const admit: Admit = async (number, signal) => {
    await context.assertOwner();
    if (!call.outsideCap)
      slot ??= await slots.take(directory, signal, (cap) => context.onActivity({ type: "queued", cap }));
    signal.throwIfAborted();
    if (number === 1) await context.beforeStart?.();
  };

  let result: AgentResult;
  try {
    result = await converse(call, driver, local, admit);
    recordResult(directory, result);
  } catch (error) {
    // If letting go fails too, the slot is freed when this process ends. The first failure is the one to report.
    await Promise.allSettled([isCallAlive(directory).then((alive) => (alive ? slot?.leave() : slot?.release()))]);
    throw error;
  }
  await slot?.release();
  return result;
}
