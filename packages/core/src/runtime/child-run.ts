import { z } from "zod";
import type { Command } from "../contracts/events.js";
import { mergeLimits } from "../contracts/limits.js";
import type { RunView } from "../contracts/run-view.js";
import type { ChildRequest } from "../contracts/step-type.js";
import { subtractUsage, usageSchema } from "../contracts/usage.js";
import { onAbort } from "../executor/signals.js";
import { findRun } from "../run/read.js";
import { isWorking, wakeTime } from "../run/state.js";
import { isFinal } from "../run/status.js";
import { viewOf } from "../run/view.js";
import type { LiveAttempt } from "../step/attempt.js";
import { CHILD_NOTE, childRunId } from "../store/run-ids.js";
import { OwnedRun } from "./owned-run.js";
import type { Runner } from "./runner.js";

const startSchema = z.object({ usage: usageSchema, calls: z.number(), stops: z.number() });

/** The step waits for as long as its child does, so that a usage limit shows on the outermost run and costs it no time. */
function mirrorWaiting({ journal, state, host }: Runner, attempt: LiveAttempt): void {
  let until: number | undefined;
  journal.onRecord = (): void => {
    // Finding the time looks at every open step, so one that is still to come is kept.
    if (until === undefined || until <= host.clock.now() || state.outcome || isWorking(state)) until = wakeTime(state);
    attempt.showWaiting(until);
  };
  journal.onRecord();
}

/** Applies what a person has told the child through its parent. Each command's place in the list is its request id. */
function passOn(commands: readonly Command[], { inbox, journal, host, state }: Runner, step: string): void {
  for (const [index, command] of commands.entries()) {
    const requestId = `${step}:${index}`;
    if (journal.memory.answers.has(requestId)) continue;
    inbox.apply(requestId, command);
    const refusal = journal.memory.answers.get(requestId)?.error;
    if (refusal) host.warn(`Run ${state.id} has refused \`${command.type}\`: ${refusal.message}`);
  }
}

/** What a parent last had to tell one child, and how to pass that on while the child is driven here. */
interface Relay {
  commands?: readonly Command[];
  passOn?: (() => void) | undefined;
}

const relays = new WeakMap<Runner, Map<string, Relay>>();

function relayOf(parent: Runner, name: string): Relay {
  const byName = relays.get(parent) ?? new Map<string, Relay>();
  const relay = byName.get(name) ?? {};
  relays.set(parent, byName.set(name, relay));
  return relay;
}

/** `commands` are all that a person has told the child so far. It gets the new ones now, or when it is next run. */
export function tellChild(parent: Runner, name: string, commands: readonly Command[]): void {
  const relay = relayOf(parent, name);
  relay.commands = commands;
  relay.passOn?.();
}

/** Drives a run inside a step of its parent. It has its own journal and lease, and shares the rest. */
export async function runChild(
  parent: Runner,
  request: ChildRequest,
  attempt: LiveAttempt,
): Promise<RunView | undefined> {
  const { services, state } = parent;
  const id = childRunId(state.id, request.name);
  const exists = await findRun(services.host, id);
  if (!exists && attempt.signal.aborted) return undefined;
  // It has its parent's budgets too, or the config's would still hold it back once a resume has raised those.
  const { maxTurns: _turns, maxRejections: _rejections, maxNoProgress: _noProgress, ...shared } = state.limits;
  const limits = mergeLimits(shared, request.limits);
  const { root = state.root } = request;
  const run = { ...request, id, limits, root, executor: state.executor, labels: state.labels };
  const owned = await (exists ? OwnedRun.open(services, id, "runner", parent) : OwnedRun.create(services, run, parent));
  return owned.during(async (runner) => {
    Object.assign(runner.env, parent.env, request.env);
    const { usage, calls, stops } = runner.state;
    const start = await attempt.once(CHILD_NOTE + id, startSchema, async () => ({ usage, calls, stops }));
    attempt.meter(id, () => {
      const spent = runner.spent();
      return { usage: subtractUsage(spent.usage, start.usage), calls: spent.calls - start.calls };
    });
    // A parent that has been replaced may still hold the child's lease, and its stop would bind the successor.
    const stop = (): void => {
      runner.stopRequest = attempt
        .assertOwner()
        .then(() => runner.command({ type: isFinal(parent.state.stopping) ? "cancel" : "pause" }))
        .catch((error: unknown) => runner.journal.fail(error));
    };
    const relay = relayOf(parent, request.name);
    const passOnNew = (): void => passOn(relay.commands ?? request.commands ?? [], runner, attempt.step);
    passOnNew();
    // A child that stopped during this attempt has given its answer; only the parent's record of it was lost.
    const answered = stops > start.stops;
    if (attempt.signal.aborted) {
      if (!runner.state.outcome) stop();
      await runner.stopRequest;
      await runner.attend(false);
    } else if (!exists || (!answered && (await owned.resume({ ...request, limits, keep: parent.keepsFiles })))) {
      const stopListening = onAbort(attempt.signal, stop);
      mirrorWaiting(runner, attempt);
      relay.passOn = passOnNew;
      passOnNew();
      await owned.drive().finally(() => {
        stopListening();
        relay.passOn = undefined;
      });
    }
    return viewOf(runner.host, runner.state);
  });
}
