import { randomUUID } from "node:crypto";
import { messageOf } from "@dogged/errors";
import { outputPaths, type ProcessResult, type ProcessSpec } from "@dogged/supervisor";
import { clip, clipTail } from "@dogged/text";
import { z } from "zod";
import { type AgentDriver, agentRequestSchema, type DriverContext } from "../contracts/driver.js";
import type { AgentCall, AgentResult, CallContext } from "../contracts/executor.js";
import type { LocalCall } from "./call-context.js";
import { driverDirectory, readStart, recordAdoption, recordStart, startDirectory } from "./call-directory.js";
import { Guard } from "./guard.js";
import { judge } from "./judge.js";
import { onAbort } from "./signals.js";
import { siteHooks } from "./site-hooks.js";
import { readTail } from "./spool.js";

/** One start of the agent's program. */
export interface Job {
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
async function epilogueOf(
  driver: AgentDriver,
  launchSite: DriverContext,
  site: CallContext,
): Promise<readonly string[]> {
  try {
    const lines = linesSchema.safeParse((await driver.epilogue?.(launchSite)) ?? []).data;
    if (!lines) throw new Error("it did not give a list of lines");
    return lines;
  } catch (error) {
    site.onActivity({ type: "notice", text: `The epilogue of the driver ${driver.name} failed: ${messageOf(error)}` });
    return [];
  }
}

/** Starts, adopts or collects one process. `admit` is awaited only before starting one, and rejects when aborted. */
export async function runStart(
  { number, call, asked = call }: Job,
  driver: AgentDriver,
  context: LocalCall,
  admit: (signal: AbortSignal) => Promise<void>,
): Promise<AgentResult> {
  const { site, supervisor, clock, detach, clean } = context;
  const directory = startDirectory(context.directory, number);
  const env = { ...site.env, ...call.env };
  const recorded = readStart(directory);
  const start = recorded ?? { request: agentRequestSchema.parse(call), conversationId: randomUUID() };
  const { conversationId } = start;
  if (recorded) {
    await site.assertOwner();
    await recordAdoption(directory, start);
  }

  const launchSite = { directory: driverDirectory(directory), env, conversationId };
  const guard = new Guard(call, driver.capabilities, clock);
  const admission = new AbortController();
  let { request } = start;
  let reader = driver.reader(request, { conversationId });
  let launchFailure: string | undefined;

  async function spec(): Promise<ProcessSpec> {
    await admit(admission.signal);
    if (recorded) {
      // It was recorded and never started, so the call as it is now applies.
      request = agentRequestSchema.parse(call);
      reader = driver.reader(request, { conversationId });
    }
    recordStart(directory, { request, conversationId });
    const followUp = await site.witness?.begin(directory);
    try {
      const { program, args, stdin, env: added } = await driver.launch(request, launchSite);
      guard.watch();
      return { program, args, stdin, cwd: call.cwd, env: { ...env, ...added }, timeoutMs: call.timeoutMs, followUp };
    } catch (error) {
      launchFailure = messageOf(error);
      throw error;
    }
  }

  const run = (): Promise<ProcessResult> =>
    supervisor.run(directory, spec, {
      signal: guard.signal,
      detach,
      ...siteHooks(site, directory),
      onAdopt: () => guard.watch(),
      onStdoutLine(line): void {
        const events = reader.read(line);
        guard.heard(events);
        for (const event of events) site.onActivity(event);
      },
    });

  const listeners = [
    onAbort(site.signal, () => {
      guard.stop("abort");
      admission.abort(guard.signal.reason);
    }),
    onAbort(detach, () => admission.abort(detach.reason)),
  ];
  let ended: ProcessResult;
  try {
    ended = await run();
  } catch (error) {
    const now = clock.now();
    // Aborted while queued: running again closes the directory to a start that an earlier owner may have asked for.
    if (error === guard.signal.reason && guard.signal.aborted) ended = await run();
    else if (launchFailure === undefined) throw error;
    else
      ended = {
        outcome: "not-started",
        exitCode: null,
        signal: null,
        error: launchFailure,
        startedAt: now,
        endedAt: now,
      };
  } finally {
    guard.dispose();
    for (const stopListening of listeners) stopListening();
  }

  if (ended.outcome !== "not-started") for (const line of await epilogueOf(driver, launchSite, site)) reader.read(line);
  const stderr = clean(await readTail(outputPaths(directory).stderr, STDERR_BYTES));
  const verdict = judge(ended, asked, (exit) => reader.finish({ ...exit, stderr, endedAt: ended.endedAt }));
  const missing = ended.outcome === "not-started" ? await driver.unavailable(call.agent, env, call.cwd) : undefined;
  const error = missing ? `${missing.message} ${missing.hint}` : verdict.error;
  return {
    ...verdict,
    error: error && clip(clean(error), ERROR_LENGTH),
    toolCalls: guard.toolCalls,
    stderr: clipTail(stderr, STDERR_LENGTH),
    startedAt: ended.startedAt,
    endedAt: ended.endedAt,
  };
}
