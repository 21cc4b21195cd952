import { DoggedError, PROGRAM } from "@dogged/errors";
import type { Holder, Lease } from "@dogged/locks-and-leases";
import { systemClock, workTime } from "@dogged/system";
import { z } from "zod";
import type { Host } from "../contracts/host.js";
import { isCallRunning } from "../executor/call-directory.js";
import { isOutOfSight, outOfSightError } from "../run/out-of-sight.js";
import { CLOSING_WAIT_MS, hasStopped, leasesOf, POLL_MS, takeRunLease } from "../run/run-lease.js";
import { callsOutOfSight, openCalls } from "./open-calls.js";

/** `epoch` is that of the run's lease. `left`: the holder has given the run up, and only its steps keep the workspace. */
const metaSchema = z.object({ run: z.string(), epoch: z.number(), left: z.boolean().optional() });

const isOrphaned = (holder: Holder): boolean => holder.state === "dead" || metaSchema.parse(holder.meta).left === true;

/** Whether an agent or a command of the run, or of a run inside it, may still be at work. */
async function hasLiveCalls(host: Host, id: string): Promise<boolean> {
  for (const call of await openCalls(host, id)) if (await isCallRunning(call)) return true;
  return false;
}

const orphanHint = (id: string): string =>
  `Take it up with \`${PROGRAM} resume ${id}\`, or end it with \`${PROGRAM} pause ${id}\`.`;

/**
 * Throws `run-busy` while a runner, or a step that has outlived one, is at work on the run. A resume that is under
 * way is waited for, and counts. The journal is not touched.
 */
export async function assertIdle(host: Host, id: string): Promise<void> {
  await (await takeRunLease(host, id, "brief")).release();
  if (!(await hasLiveCalls(host, id))) return;
  const [keeper] = (await callsOutOfSight(host, id)).keepers;
  if (keeper) throw outOfSightError("run-busy", id, keeper);
  throw new DoggedError("run-busy", `Run ${id} lost its runner, and its agent or command is still at work.`, {
    hint: orphanHint(id),
  });
}

const workspaceKey = (root: string): string => `workspace:${root}`;

/** Who holds the workspace for that run, if anyone does. */
export async function workspaceHolderFor(host: Host, root: string, run: string): Promise<Holder | undefined> {
  const holder = await leasesOf(host).inspect(workspaceKey(root));
  return holder && metaSchema.parse(holder.meta).run === run ? holder : undefined;
}

async function busyError(host: Host, holder: Holder, root: string): Promise<DoggedError> {
  const other = metaSchema.parse(holder.meta).run;
  const [unseen] = isOrphaned(holder)
    ? (await callsOutOfSight(host, other)).keepers
    : [holder.owner].filter(isOutOfSight);
  if (unseen) return outOfSightError("workspace-busy", other, unseen, ` Only one run may write in ${root}.`);
  const message = isOrphaned(holder)
    ? `Run ${other} lost its runner, and its agent or command is still at work in ${root}.`
    : `Run ${other} is at work in ${root}, and only one run may write there.`;
  const hint = isOrphaned(holder)
    ? orphanHint(other)
    : `Wait with \`${PROGRAM} wait ${other}\`, or free the workspace with \`${PROGRAM} pause ${other}\`.`;
  return new DoggedError("workspace-busy", message, { hint });
}

/**
 * Takes the right to write to `root` for the holder of a run's lease, or throws `workspace-busy`. It passes to a later
 * owner of the same run, which adopts what still runs; to another run only when the runner and all its processes are gone.
 * `collect` gives a crashed run's steps their results, while its files are as it left them: `false` if it has a runner again.
 */
export async function takeWorkspaceLease(
  host: Host,
  root: string,
  { run, epoch }: z.infer<typeof metaSchema>,
  collect: (crashed: string) => Promise<boolean>,
): Promise<Lease> {
  const replace = async (holder: Holder): Promise<boolean> => {
    const meta = metaSchema.parse(holder.meta);
    if (meta.run === run) return meta.epoch < epoch;
    return isOrphaned(holder) && !(await hasLiveCalls(host, meta.run)) && collect(meta.run);
  };
  const deadline = workTime(systemClock) + CLOSING_WAIT_MS;
  for (;;) {
    const attempt = await leasesOf(host).tryAcquire(workspaceKey(root), { meta: { run, epoch }, replace });
    if (attempt.acquired) return attempt.lease;
    const { holder } = attempt;
    // A run shows as stopped a moment before it lets go, and whoever saw that may be quicker.
    const isClosing = !isOrphaned(holder) && (await hasStopped(host, metaSchema.parse(holder.meta).run));
    if (!isClosing || workTime(systemClock) > deadline) throw await busyError(host, holder, root);
    await systemClock.sleep(POLL_MS);
  }
}

/** Stops holding the workspace for this process, which may live on. It stays taken while the run's processes do. */
export async function leaveWorkspace(host: Host, lease: Lease, run: string, epoch: number): Promise<void> {
  if (await lease.isHeld()) {
    const replace = (holder: Holder): boolean => holder.token === lease.token;
    await leasesOf(host).tryAcquire(lease.key, { meta: { run, epoch, left: true }, replace });
  }
  await lease.release();
}
