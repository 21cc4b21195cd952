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
import { sleepUnlessAborted, systemClock } from "@dogged/system";
import type { ToolReply } from "../tools/worker-tools.js";
import { workerToolsServer } from "../worker-tools-server.js";
import {
  acceptTasks,
  delegateDirectory,
  hasTasksFolder,
  leaveAnswer,
  readAnswer,
  readTask,
  refuseTasks,
  type Task,
  taskIds,
} from "./task-files.js";

/** An agent that may delegate. */
interface Parent {
  readonly attempt: Attempt;
  readonly call: AgentCall;
  readonly witness: CallOptions["witness"];
  readonly directory: string;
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

function callFor({ task, readOnly }: Task, directory: string, { attempt, call, depth }: Parent): AgentCall {
  return {
    ...call,
    prompt: `${PREAMBLE}\n\n${task}`,
    access: readOnly ? "read-only" : call.access,
    conversation: undefined,
    mcpServers: mayDelegate(attempt, depth + 1) ? { dogged: workerToolsServer(directory, "delegate") } : undefined,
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
  const [name, directory] = [`delegate-${id}`, delegateDirectory(parent.directory, id)];
  const answered = readAnswer(parent.directory, id) !== undefined;
  const task = readTask(parent.directory, id);
  const refuse = (text: string): Promise<undefined> =>
    leaveAnswer(parent.directory, id, { ok: false, text }).then(() => undefined);
  if (!task) return refuse("The task cannot be read.");
  if (!attempt.hasCalled(name)) {
    if (answered || ended.aborted) return undefined;
    const text = refusal(task, directory, parent);
    if (text !== undefined) return refuse(text);
  } else if (!answered) slotsOf(attempt.host)?.take(directory);
  const options = { signal: ended, withinBudget: true, skipIfHeld: true, witness: parent.witness };
  const work = callWithDelegates(attempt, name, callFor(task, directory, parent), options, directory, depth + 1);
  const result = await work.finally(() => slotsOf(attempt.host)?.release(directory));
  if (!answered) await leaveAnswer(parent.directory, id, answerOf(result, attempt.host));
  return result;
}

async function serveTasks(parent: Parent, fail: () => void): Promise<AgentResult[]> {
  const { attempt, directory, ended } = parent;
  const served = new Map<string, Promise<AgentResult | undefined>>();
  for (let last = false; !last; ) {
    last = ended.aborted;
    // Those that run already get their slots back first.
    const isNew = (id: string): number => Number(!attempt.hasCalled(`delegate-${id}`));
    for (const id of taskIds(directory).sort((a, b) => isNew(a) - isNew(b))) {
      if (served.has(id)) continue;
      const work = serveTask(id, parent);
      work.catch(fail);
      served.set(id, work);
    }
    // Another process is watched in real time, whatever the injected clock does.
    await sleepUnlessAborted(systemClock, POLL_MS, { signal: ended });
  }
  await Promise.allSettled(served.values());
  return (await Promise.all(served.values())).filter((result) => result !== undefined);
}

/**
 * Makes an agent call, and meanwhile does the tasks that the agent leaves in `directory`. No delegate outlives it, and the
 * result's usage includes theirs. Safe to repeat after a crash.
 */
export async function callWithDelegates(
  attempt: Attempt,
  name: string,
  call: AgentCall,
  options: CallOptions,
  directory: string | undefined,
  depth = 0,
): Promise<AgentResult> {
  if (directory === undefined || !(mayDelegate(attempt, depth) || hasTasksFolder(directory)))
    return attempt.agent(name, call, options);
  if (mayDelegate(attempt, depth)) acceptTasks(directory);
  const over = new AbortController();
  const end = (): void => over.abort("parent-ended");
  // If a task cannot be served, the agent is ended too: it would wait for an answer in vain.
  const signal = options.signal ? AbortSignal.any([options.signal, over.signal]) : over.signal;
  const own = attempt.agent(name, call, { ...options, signal }).finally(end);
  const parent = { attempt, call, witness: options.witness, directory, depth, ended: over.signal };
  const delegated = serveTasks(parent, end).finally(end);
  await Promise.allSettled([own, delegated]);
  const [result, others] = await Promise.all([own, delegated]);
  refuseTasks(directory);
  const usage = others.map((other) => other.usage).reduce(addUsage, result.usage);
  return { ...result, usage, endedAt: Math.max(result.endedAt, ...others.map(({ endedAt }) => endedAt)) };
}
