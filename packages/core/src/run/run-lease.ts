import { DoggedError, PROGRAM } from "@dogged/errors";
import { type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { livenessOf, showPresence, systemClock, undoOnFailure, workTime } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import { presenceDirectory, projectPaths } from "../store/paths.js";
import { runIds, topRunId } from "../store/run-ids.js";
import { isOutOfSight, outOfSightError } from "./out-of-sight.js";
import { findRun } from "./read.js";

/** A `runner` drives the run. A `brief` holder applies a command or an operation, and is waited out. */
export type LeaseUse = "runner" | "brief";

/** `topEpoch`: for a run inside another, the epoch at which its runner holds the outermost one. */
const runMetaSchema = z.object({ role: z.enum(["runner", "brief"]), topEpoch: z.number().optional() });

const BRIEF_WAIT_MS = 60_000;
/** How long the holder of a run that has stopped is given to let go. */
export const CLOSING_WAIT_MS = 10_000;
/** How long a holder that looks silent has to be heard again. After a sleep or a set clock, each looks so at first. */
const WAKING_MS = 1500;
/** Other processes are watched in real time, whatever the injected clock does. */
export const POLL_MS = 20;

export const leasesOf = (host: Pick<Host, "project" | "clock">): Leases =>
  openLeases(projectPaths(host.project).leases, { clock: host.clock });
export const runKey = (id: string): string => `run:${id}`;
const isRunner = (holder: Holder): boolean => runMetaSchema.parse(holder.meta).role === "runner";

/** Waits out brief holders and a runner that is closing, and refuses with `run-busy` while a runner is at work. */
export async function takeRunLease(host: Host, id: string, use: LeaseUse, topEpoch?: number): Promise<Lease> {
  if (use === "brief") return waitForLease(host, id, use, topEpoch);
  const presence = showPresence(presenceDirectory(host.project.home));
  const lease = await undoOnFailure(() => waitForLease(host, id, use, topEpoch), presence.end);
  const { release } = lease;
  return Object.assign(lease, { release: () => release().then(presence.end) });
}

async function waitForLease(host: Host, id: string, use: LeaseUse, topEpoch: number | undefined): Promise<Lease> {
  const began = workTime(systemClock);
  const waited = (): number => workTime(systemClock) - began;
  const replace = ({ state, meta }: Holder): boolean =>
    state === "dead" ||
    (state === "expired" && waited() > WAKING_MS) ||
    // Whoever has replaced a run's runner has replaced it in the runs inside too, however recent its heartbeat there.
    (runMetaSchema.parse(meta).topEpoch ?? Infinity) < (topEpoch ?? 0);
  for (;;) {
    const attempt = await leasesOf(host).tryAcquire(runKey(id), { meta: { role: use, topEpoch }, replace });
    if (attempt.acquired) return attempt.lease;
    const { holder } = attempt;
    const isRunning = holder.state === "live" && isRunner(holder);
    const atWork = isRunning && (waited() > CLOSING_WAIT_MS || !(await hasStopped(host, id)));
    if (atWork || waited() > BRIEF_WAIT_MS) {
      if (isOutOfSight(holder.owner)) throw outOfSightError("run-busy", id, holder.owner);
      throw new DoggedError("run-busy", `Run ${id} is held by process ${holder.owner.pid}.`, {
        hint: `Follow it with \`${PROGRAM} wait ${id}\`, or stop it with \`${PROGRAM} pause ${id}\`.`,
      });
    }
    await systemClock.sleep(POLL_MS);
  }
}

export const hasStopped = async (host: Host, id: string): Promise<boolean> =>
  Boolean((await findRun(host, id))?.outcome);

/** The pid of the run's runner, unless it is gone. One that is silent but provably alive may yet carry on. */
export async function runnerPid(host: Pick<Host, "project" | "clock">, id: string): Promise<number | undefined> {
  const holder = await leasesOf(host).inspect(runKey(id));
  if (!holder || holder.state === "dead" || !isRunner(holder)) return undefined;
  return holder.state === "live" || livenessOf(holder.owner) === "alive" ? holder.owner.pid : undefined;
}

/** The run and the runs inside it. */
export async function runFamily(host: Host, id: string): Promise<string[]> {
  return (await runIds(host.project)).filter((other) => topRunId(other) === id);
}
