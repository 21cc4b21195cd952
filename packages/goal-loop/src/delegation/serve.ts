import {
  type AgentCall,
  type AgentResult,
  type Attempt,
  addUsage,
  type CallOptions,
  clip,
  describeFailure,
  type Host,
  plainText,
} from "@dogged/core";
import { createNestedSlots, type NestedSlots } from "@dogged/scheduler";
import { systemClock } from "@dogged/system";
import type { ToolReply } from "../tools/worker-tools.js";
import { workerToolsServer } from "../worker-tools-server.js";
import {
  closeTray,
  deskFor,
  hasTray,
  leaveAnswer,
  openTray,
  readAnswer,
  readTask,
  type Task,
  taskIds,
} from "./tray.js";

/** An agent that may delegate. */
interface Parent {
  readonly attempt: Attempt;
  readonly call: AgentCall;
  readonly witness: CallOptions["witness"];
  readonly desk: string;
  /** 0 for a goal's worker. */
  readonly depth: number;
  /** Fires when the agent has ended. */
  readonly ended: AbortSignal;
}

const POLL_MS = 100;
const LONGEST_ANSWER = 16_000;
const PREAMBLE =
  "Another agent has delegated this task to you. Do only this, and change no test or check to make it pass. " +
  "Your last message is all that it will read.";

const pools = new WeakMap<Host, NestedSlots>();

/** One pool for all the runs of a runtime. */
function slotsOf(host: Host): NestedSlots | undefined {
  const { nesting } = host.defaults;
  if (nesting && !pools.has(host))
    pools.set(host, createNestedSlots(nesting.maxWorkers, { capacity: nesting.maxSlots }));
  return pools.get(host);
}

const mayDelegate = ({ host }: Attempt, depth: number): boolean => depth < (host.defaults.nesting?.maxDepth ?? 0);

function callFor({ task, readOnly }: Task, desk: string, { attempt, call, depth }: Parent): AgentCall {
  return {
    ...call,
    prompt: `${PREAMBLE}\n\n${task}`,
    access: readOnly ? "read-only" : call.access,
    conversation: undefined,
    mcpServers: mayDelegate(attempt, depth + 1) ? { dogged: workerToolsServer(desk, "delegate") } : undefined,
    outsideCap: true,
  };
}

function answerOf(result: AgentResult, { redact }: Host): ToolReply {
  if (result.outcome === "ok") return { ok: true, text: clip(redact(plainText(result.text)), LONGEST_ANSWER) };
  const why = result.endedBy === "allowance" ? "The goal's budget is used up." : describeFailure(result);
  return { ok: false, text: `The delegate did not finish. ${why}` };
}

/** Takes a slot for a new task, or says why it cannot have one. */
function refusal(task: Task, slot: string, { attempt, call }: Parent): string | undefined {
  const slots = slotsOf(attempt.host);
  if (!slots) return "Delegation is turned off. Do the task yourself.";
  if (task.readOnly && !attempt.host.registry.driver(call.agent.driver).capabilities.readOnly) {
    return "This agent cannot be made read-only. Leave out `readOnly`.";
  }
  if (slots.take(slot)) return undefined;
  return `Refused: ${slots.inUse} of ${slots.capacity} nested slots are in use. Do the task yourself, or try again later.`;
}

/** A task that an earlier owner started is adopted or collected, also once it is answered: its usage counts. */
async function serveTask(id: string, parent: Parent): Promise<AgentResult | undefined> {
  const { attempt, depth, ended } = parent;
  const [name, desk] = [`delegate-${id}`, deskFor(parent.desk, id)];
  const answered = readAnswer(parent.desk, id) !== undefined;
  const task = readTask(parent.desk, id);
  const refuse = (text: string): Promise<undefined> =>
    leaveAnswer(parent.desk, id, { ok: false, text }).then(() => undefined);
  if (!task) return refuse("The task cannot be read.");
  if (!attempt.hasCalled(name)) {
    if (answered || ended.aborted) return undefined;
    const text = refusal(task, desk, parent);
    if (text !== undefined) return refuse(text);
  } else if (!answered) slotsOf(attempt.host)?.take(desk);
  const options = { signal: ended, withinBudget: true, skipIfHeld: true, witness: parent.witness };
  const result = await callWithDelegates(attempt, name, callFor(task, desk, parent), options, desk, depth + 1).finally(
    () => slotsOf(attempt.host)?.release(desk),
  );
  if (!answered) await leaveAnswer(parent.desk, id, answerOf(result, attempt.host));
  return result;
}

async function serveTray(parent: Parent, fail: () => void): Promise<AgentResult[]> {
  const { attempt, desk, ended } = parent;
  const served = new Map<string, Promise<AgentResult | undefined>>();
  for (let last = false; !last; ) {
    last = ended.aborted;
    // Those that run already get their slots back first.
    const isNew = (id: string): number => Number(!attempt.hasCalled(`delegate-${id}`));
    for (const id of taskIds(desk).sort((a, b) => isNew(a) - isNew(b))) {
      if (served.has(id)) continue;
      const work = serveTask(id, parent);
      work.catch(fail);
      served.set(id, work);
    }
    // Another process is watched in real time, whatever the injected clock does.
    await systemClock.sleep(POLL_MS, { signal: ended }).catch((error: unknown) => {
      if (!ended.aborted) throw error;
    });
  }
  await Promise.allSettled(served.values());
  return (await Promise.all(served.values())).filter((result) => result !== undefined);
}

/**
 * Makes an agent call, and meanwhile does the tasks that the agent leaves on `desk`. No delegate outlives it, and the
 * result's usage includes theirs. Safe to repeat after a crash.
 */
export async function callWithDelegates(
  attempt: Attempt,
  name: string,
  call: AgentCall,
  options: CallOptions,
  desk: string | undefined,
  depth = 0,
): Promise<AgentResult> {
  if (desk === undefined || !(mayDelegate(attempt, depth) || hasTray(desk))) return attempt.agent(name, call, options);
  if (mayDelegate(attempt, depth)) openTray(desk);
  const over = new AbortController();
  const end = (): void => over.abort("parent-ended");
  // If a task cannot be served, the agent is ended too: it would wait for an answer in vain.
  const signal = options.signal ? AbortSignal.any([options.signal, over.signal]) : over.signal;
  const own = attempt.agent(name, call, { ...options, signal }).finally(end);
  const delegated = serveTray(
    { attempt, call, witness: options.witness, desk, depth, ended: over.signal },
    end,
  ).finally(end);
  await Promise.allSettled([own, delegated]);
  const [result, others] = await Promise.all([own, delegated]);
  closeTray(desk);
  const usage = others.map((other) => other.usage).reduce(addUsage, result.usage);
  return { ...result, usage, endedAt: Math.max(result.endedAt, ...others.map(({ endedAt }) => endedAt)) };
}
