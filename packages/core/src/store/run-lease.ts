import { DoggedError, hasCode } from "@dogged/errors";
import { type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { livenessOf, systemClock } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import { readRun } from "./checkpoint.js";
import { projectPaths } from "./paths.js";
import { runIds, topRunId } from "./run-ids.js";

/** A `runner` drives the run. A `brief` holder applies a command or an operation, and is waited out. */
export type Role = "runner" | "brief";

/** `topEpoch`: for a run inside another, the epoch at which its runner holds the outermost one. */
const runMetaSchema = z.object({ role: z.enum(["runner", "brief"]), topEpoch: z.number().optional() });

const BRIEF_WAIT_MS = 60_000;
/** How long the holder of a run that has stopped is given to let go. */
export const CLOSING_WAIT_MS = 10_000;
/** Other processes are watched in real time, whatever the injected clock does. */
export const POLL_MS = 20;

export const leasesOf = (host: Host): Leases => openLeases(projectPaths(host.project).leases, { clock: host.clock });
const isRunner = (holder: Holder): boolean => runMetaSchema.parse(holder.meta).role === "runner";

export type RunClaim = { readonly lease: Lease } | { readonly lease?: undefined; readonly holder: Holder };

export async function tryRunLease(
  host: Host,
  id: string,
  role: Role,
  replace: "expired" | "dead",
  topEpoch?: number,
): Promise<RunClaim> {
  // Whoever has replaced a run's runner has replaced it in the runs inside too, however recent its heartbeat there.
  const isOutranked = (holder: Holder): boolean =>
    holder.state !== "live" || (runMetaSchema.parse(holder.meta).topEpoch ?? Infinity) < (topEpoch ?? 0);
  const attempt = await leasesOf(host).tryAcquire(
    `run:${id}`,
    topEpoch === undefined ? { meta: { role }, replace } : { meta: { role, topEpoch }, replace: isOutranked },
  );
  return attempt.acquired ? { lease: attempt.lease } : { holder: attempt.holder };
}

/** Waits out brief holders and a runner that is closing, and refuses with `run-busy` while a runner is at work. */
export async function takeRunLease(host: Host, id: string, role: Role, topEpoch?: number): Promise<Lease> {
  const began = systemClock.now();
  for (;;) {
    const claim = await tryRunLease(host, id, role, "expired", topEpoch);
    if (claim.lease) return claim.lease;
    const waited = systemClock.now() - began;
    const atWork = isRunner(claim.holder) && (waited > CLOSING_WAIT_MS || !(await hasStopped(host, id)));
    if (atWork || waited > BRIEF_WAIT_MS) {
      throw new DoggedError("run-busy", `Run ${id} is held by process ${claim.holder.owner.pid}.`, {
        hint: `Follow it with \`dogged wait ${id}\`, or stop it with \`dogged pause ${id}\`.`,
      });
    }
    await systemClock.sleep(POLL_MS);
  }
}

export async function hasStopped(host: Host, id: string): Promise<boolean> {
  try {
    return (await readRun(host, id)).state.outcome !== undefined;
  } catch (error) {
    if (hasCode(error, "unknown-run")) return false;
    throw error;
  }
}

/** The pid of the run's runner, unless it is gone. One that is silent but provably alive may yet carry on. */
export async function runnerPid(host: Host, id: string): Promise<number | undefined> {
  const holder = await leasesOf(host).inspect(`run:${id}`);
  if (!holder || holder.state === "dead" || !isRunner(holder)) return undefined;
  return holder.state === "live" || livenessOf(holder.owner) === "alive" ? holder.owner.pid : undefined;
}

/** The run and the runs inside it. */
export async function runFamily(host: Host, id: string): Promise<string[]> {
  return (await runIds(host.project)).filter((other) => topRunId(other) === id);
}
