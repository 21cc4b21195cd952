import { randomUUID } from "node:crypto";
import { messageOf } from "@dogged/errors";
import { followLines, outputPaths, type ProcessResult, type ProcessSpec } from "@dogged/supervisor";
import { clip, clipTail } from "@dogged/text";
import { z } from "zod";
import {
  type AgentDriver,
  type AgentEvent,
  type AgentLaunch,
  agentRequestSchema,
  type EpilogueContext,
} from "../contracts/driver.js";
import type { AgentCall, AgentResult, CallContext } from "../contracts/executor.js";
import { totalTokens } from "../contracts/usage.js";
import { driverDirectory, readStart, recordAdoption, recordStart, startDirectory } from "./call-directory.js";
import { Limiter } from "./limiter.js";
import { type LocalCall, runProcess, specOf } from "./local-call.js";
import { reportOf } from "./report.js";
import { onAbort } from "./signals.js";
import { readTail } from "./spool.js";

/** One start of the agent's program. */
interface Job {
  readonly number: number;
  /** With this start's prompt, and what is left of the limits. */
  readonly call: AgentCall;
  /** The limits as the caller gave them, where they differ. */
  readonly asked?: AgentCall;
}

const STDERR_BYTES = 32 * 1024;
const STDERR_LENGTH = 4000;
const ERROR_LENGTH = 4000;

const linesSchema = z.array(z.string());

/** The turn has been paid for, so a failure here is shown, and the turn is judged by its stdout alone. */
async function epilogueOf(driver: AgentDriver, given: EpilogueContext, context: CallContext): Promise<string[]> {
  try {
    const lines = linesSchema.safeParse((await driver.epilogue?.(given)) ?? []).data;
    if (!lines) throw new Error("it did not give a list of lines");
    return lines;
  } catch (error) {
    const text = `The epilogue of the driver ${driver.name} failed: ${messageOf(error)}`;
    context.onActivity({ type: "notice", text });
    return [];
  }
}

/** Awaited only before the process of start `number` is started. It rejects when aborted. */
export type Admit = (number: number, signal: AbortSignal) => Promise<void>;

/** Starts, adopts or collects one process. */
export async function runStart(job: Job, driver: AgentDriver, local: LocalCall, admit: Admit): Promise<AgentResult> {
  const { number, call, asked = call } = job;
  const { context, clock, detach, clean } = local;
  const directory = startDirectory(local.directory, number);
  const env = { ...context.env, ...call.env };
  const recorded = readStart(directory);
  const start = recorded ?? { request: agentRequestSchema.parse(call), conversationId: randomUUID() };
  const { conversationId } = start;
  if (recorded) {
    await context.assertOwner();
    await recordAdoption(directory, start);
  }

  const confinement = context.wrapping?.confinement;
  const confined = confinement !== undefined;
  const driverContext = { directory: driverDirectory(directory), env, conversationId, ...(confined && { confined }) };
  const limiter = new Limiter(call, driver.capabilities, clock);
  const admission = new AbortController();
  let { request } = start;
  let reader = driver.reader(request, { conversationId });
  let launchFailure: string | undefined;

  async function spec(): Promise<ProcessSpec> {
    await admit(number, admission.signal);
    if (recorded) {
      // It was recorded and never started, so the call as it is now applies.
      request = agentRequestSchema.parse(call);
      reader = driver.reader(request, { conversationId });
    }
    recordStart(directory, { request, conversationId });
    let launch: AgentLaunch;
    try {
      const systemPrompt = [request.systemPrompt, confinement].filter(Boolean).join("\n\n");
      const isTold = confined && request.access !== "none";
      launch = await driver.launch(isTold ? { ...request, systemPrompt } : request, driverContext);
    } catch (error) {
      launchFailure = messageOf(error);
      throw error;
    }
    const asGiven = { program: launch.program, args: launch.args, cwd: call.cwd, env: { ...env, ...launch.env } };
    const wrapped = await specOf(context, directory, asGiven, [driverContext.directory]);
    limiter.watch();
    return { ...wrapped, stdin: launch.stdin, timeoutMs: call.timeoutMs };
  }

  function heard(events: readonly AgentEvent[]): void {
    limiter.heard(events, reader.isClosed?.(), reader.lingerMs?.());
    for (const event of events) context.onActivity(event);
  }

  async function followErrors(signal: AbortSignal): Promise<void> {
    if (!reader.readError) return;
    for await (const line of followLines(outputPaths(directory).stderr, { signal })) heard(reader.readError(line));
  }

  async function run(): Promise<ProcessResult> {
    const over = new AbortController();
    const running = runProcess(local, directory, spec, {
      signal: limiter.signal,
      onAdopt: () => limiter.watch(),
      onStdoutLine: (line) => heard(reader.read(line)),
    });
    const following = followErrors(over.signal).catch((error: unknown) =>
      context.onActivity({ type: "notice", text: `The agent's stderr cannot be read: ${messageOf(error)}` }),
    );
    return await running.finally(() => {
      over.abort("over");
      return following;
    });
  }

  const listeners = [
    onAbort(context.signal, () => {
      limiter.stop("abort");
      admission.abort(limiter.signal.reason);
    }),
    onAbort(detach, () => admission.abort(detach.reason)),
  ];
  let ended: ProcessResult;
  try {
    ended = await run();
  } catch (error) {
    const times = { startedAt: clock.now(), endedAt: clock.now() };
    // Aborted while queued: running again closes the directory to a start that an earlier owner may have asked for.
    if (error === limiter.signal.reason && limiter.signal.aborted) ended = await run();
    else if (launchFailure === undefined) throw error;
    else ended = { outcome: "not-started", exitCode: null, signal: null, error: launchFailure, ...times };
  } finally {
    limiter.dispose();
    for (const stopListening of listeners) stopListening();
  }

  if (ended.outcome !== "not-started") {
    const ran = { startedAt: ended.startedAt, endedAt: ended.endedAt, stdout: outputPaths(directory).stdout };
    for (const line of await epilogueOf(driver, { ...driverContext, ended: ran }, context)) reader.read(line);
  }
  const stderr = clean(await readTail(outputPaths(directory).stderr, STDERR_BYTES));
  const verdict = reportOf(ended, asked, reader, stderr);
  const missing = ended.outcome === "not-started" ? await driver.unavailable(call.agent, env, call.cwd) : undefined;
  const error = missing ? `${missing.message} ${missing.hint}` : verdict.error;
  // A program that counts its tokens at the end of a turn or of a reply has not told those of one that was cut off.
  const untold = verdict.outcome !== "ok" && limiter.meter.atWork && totalTokens(verdict.usage) === 0;
  return {
    ...verdict,
    ...(untold && driver.capabilities.tokens !== "none" && { usage: { ...verdict.usage, partial: true } }),
    error: error && clip(clean(error), ERROR_LENGTH),
    toolCalls: Object.fromEntries(limiter.meter.toolCalls),
    stderr: clipTail(stderr, STDERR_LENGTH),
    startedAt: ended.startedAt,
    endedAt: ended.endedAt,
    workedMs: ended.workedMs,
  };
}
