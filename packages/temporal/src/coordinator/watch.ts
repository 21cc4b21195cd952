import { once } from "node:events";
import { type CallContext, withSignal } from "@dogged/core";
import { hasCode } from "@dogged/errors";
import type { Semaphore } from "@dogged/scheduler";
import { systemClock } from "@dogged/system";
import type { CallState, Ending, Server } from "../server.js";
import { sleep } from "../waiting.js";
import { describeState, type Progress } from "./progress.js";
import type { Dispatch } from "./records.js";

export interface Watch {
  readonly server: Server;
  readonly dispatch: Dispatch;
  readonly context: CallContext;
  readonly progress: Progress;
  /** Shared by all calls, so that a large run does not flood the server with looks. */
  readonly looks: Semaphore;
  retryInOutage<Value>(work: () => Promise<Value>, over: AbortSignal): Promise<Value>;
}

const LOOK_EVERY_MS = 1000;
const BETWEEN_LOOKS_MS = 20;
const STOPPING_LOOK_MS = 250;
/** Besides the time in which a dead worker is noticed, to end the processes and publish their work. */
const HANDING_IN_MS = 30_000;

async function follow({ server, dispatch, retryInOutage }: Watch, over: AbortSignal): Promise<Ending> {
  let from: Uint8Array | undefined;
  for (;;) {
    const next = await retryInOutage(() => server.follow(dispatch.workflowId, from, over), over);
    if (!(next instanceof Uint8Array)) return next;
    from = next;
  }
}

async function showProgress({ server, dispatch, progress, looks }: Watch, over: AbortSignal): Promise<void> {
  for (await sleep(LOOK_EVERY_MS, over); !over.aborted; await sleep(LOOK_EVERY_MS, over)) {
    try {
      const look = (): Promise<CallState | undefined> =>
        server.look(dispatch.workflowId).finally(() => sleep(BETWEEN_LOOKS_MS, over));
      const state = (await looks.run(look, { signal: over })) ?? { losses: 0 };
      if (over.aborted) return;
      progress.say(describeState(state, dispatch.taskQueue));
      if (state.heartbeat) progress.spent(state.heartbeat.usage);
    } catch (error) {
      // An outage is reported by the one that follows the history.
      if (!over.aborted && !hasCode(error, "temporal-unreachable")) throw error;
    }
  }
}

/** A worker that has the call gets time to hand in its work. With none, there is nothing to wait for. */
async function stopWhenAsked({ server, dispatch, context }: Watch, over: AbortSignal): Promise<void> {
  const { workflowId, ticket } = dispatch;
  await withSignal([context.signal, over], async (either) => either.aborted || once(either, "abort"));
  if (over.aborted) return;
  await context.assertOwner();
  await server.cancel(workflowId);
  const deadline = systemClock.now() + ticket.lostAfterMs + HANDING_IN_MS;
  while (!over.aborted && systemClock.now() < deadline && (await server.look(workflowId))?.worker !== undefined) {
    await sleep(STOPPING_LOOK_MS, over);
  }
  if (over.aborted) return;
  await context.assertOwner();
  await server.terminate(workflowId, "The call was stopped.");
}

/** Waits for the end of a call's workflow, shows its progress meanwhile, and stops it when the context's signal fires. */
export function watch(watched: Watch, detach: AbortSignal): Promise<Ending> {
  return withSignal(
    [detach],
    (over) =>
      new Promise((resolve, reject) => {
        follow(watched, over).then(resolve, reject);
        showProgress(watched, over).catch(reject);
        stopWhenAsked(watched, over).catch(reject);
      }),
  );
}
