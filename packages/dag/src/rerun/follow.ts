import type { Runtime, RunView } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { loadDagRun, type StoredRun } from "./dag-run.js";
import { RerunLease } from "./rerun-lease.js";

/** A run shows as failed a moment before its runner takes the rerun lease. */
const HANDOVER_MS = 3000;
const POLL_MS = 50;

export const failedAtNode = ({ kind, status, reason }: RunView): boolean =>
  kind === "dag" && status === "failed" && reason === "node-failed";

export const recoveriesOf = ({ input }: StoredRun): number => input.rerun?.recoveries ?? 0;

async function automaticChild(runtime: Runtime, view: RunView, signal?: AbortSignal): Promise<string | undefined> {
  if (!failedAtNode(view)) return undefined;
  const { host } = runtime;
  const parent = await loadDagRun(host, view.id);
  if (recoveriesOf(parent) >= parent.input.recover) return undefined;
  const lease = new RerunLease(host, parent.state);
  // Other processes are watched in real time, whatever the injected clock does.
  const until = systemClock.now() + Math.min(HANDOVER_MS, parent.state.updatedAt + HANDOVER_MS - host.clock.now());
  for (; !signal?.aborted; await systemClock.sleep(POLL_MS)) {
    const isStaging = (await lease.holder())?.state === "live";
    const { child } = (await lease.record()) ?? {};
    if (child)
      return (await lease.isChild(child)) && recoveriesOf(await loadDagRun(host, child)) > 0 ? child : undefined;
    if (!isStaging && systemClock.now() > until) break;
  }
  return undefined;
}

/** Like `runtime.wait`, but goes on through the reruns that a workflow's `recover` brings about, and gives the last. */
export async function waitThroughRecoveries(runtime: Runtime, id: string, signal?: AbortSignal): Promise<RunView> {
  const view = await runtime.wait(id, signal);
  const child = await automaticChild(runtime, view, signal);
  return child === undefined ? view : waitThroughRecoveries(runtime, child, signal);
}
