import { DoggedError, hasCode } from "@dogged/errors";
import { type Holder, type Lease, type Leases, openLeases } from "@dogged/locks-and-leases";
import { livenessOf } from "@dogged/system";
import { z } from "zod";
import { isCallAlive } from "../executor/index.js";
import type { Host } from "../plugin/host.js";
import { readRun } from "../store/checkpoint.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { runIds, topRunId } from "../store/run-ids.js";

/** A `runner` drives the run. A `brief` holder applies a command or an operation, and is waited out. */
export type Role = "runner" | "brief";

const runMetaSchema = z.object({ role: z.enum(["runner", "brief"]) });
const workspaceMetaSchema = z.object({ run: z.string(), epoch: z.number() });

const BRIEF_WAIT_MS = 60_000;
const POLL_MS = 20;

const leasesOf = (host: Host): Leases => openLeases(projectPaths(host.project).leases, { clock: host.clock });
const isRunner = (holder: Holder): boolean => runMetaSchema.parse(holder.meta).role === "runner";

export type RunClaim = { readonly lease: Lease } | { readonly lease?: undefined; readonly holder: Holder };

export async function tryRunLease(host: Host, id: string, role: Role, replace: "expired" | "dead"): Promise<RunClaim> {
  const attempt = await leasesOf(host).tryAcquire(`run:${id}`, { meta: { role }, replace });
  return attempt.acquired ? { lease: attempt.lease } : { holder: attempt.holder };
}

/** Waits out brief holders and a runner that is closing, and refuses with `run-busy` while a runner is at work. */
export async function takeRunLease(host: Host, id: string, role: Role): Promise<Lease> {
  const deadline = host.clock.now() + BRIEF_WAIT_MS;
  const closingUntil = host.clock.now() + 2000;
  for (;;) {
    const claim = await tryRunLease(host, id, role, "expired");
    if (claim.lease) return claim.lease;
    const now = host.clock.now();
    const atWork = isRunner(claim.holder) && (now > closingUntil || !(await hasStopped(host, id)));
    if (atWork || now > deadline) {
      throw new DoggedError("run-busy", `Run ${id} is held by process ${claim.holder.owner.pid}.`, {
        hint: `Follow it with \`dogged wait ${id}\`, or stop it with \`dogged pause ${id}\`.`,
      });
    }
    await host.clock.sleep(POLL_MS);
  }
}

async function hasStopped(host: Host, id: string): Promise<boolean> {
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

/** Whether an agent or a command of the run, or of a run inside it, may still be at work. */
async function hasLiveCalls(host: Host, id: string): Promise<boolean> {
  for (const member of await runFamily(host, id)) {
    const fold = await readRun(host, member).catch((error: unknown) => {
      if (!hasCode(error, "unknown-run")) throw error;
    });
    for (const step of Object.values(fold?.state.open ?? {})) {
      for (const { call } of step.calls)
        if (await isCallAlive(runPaths(host.project, member).call(step, call))) return true;
    }
  }
  return false;
}

export type WorkspaceClaim =
  /** `crashed`: another run, whose runner died holding it. */
  | { readonly lease: Lease; readonly crashed?: string | undefined }
  | { readonly lease?: undefined; readonly busy: DoggedError };

/**
 * Takes the right to write to `root` for the holder of a run's lease. It passes to a later owner of the same run, which
 * adopts what still runs; to another run only when the runner and all its processes are provably dead.
 */
export async function claimWorkspace(host: Host, root: string, run: string, runLease: Lease): Promise<WorkspaceClaim> {
  const attempt = await leasesOf(host).tryAcquire(`workspace:${root}`, {
    meta: { run, epoch: runLease.epoch },
    async replace(holder: Holder): Promise<boolean> {
      const meta = workspaceMetaSchema.parse(holder.meta);
      if (meta.run === run) return meta.epoch < runLease.epoch;
      return holder.state === "dead" && !(await hasLiveCalls(host, meta.run));
    },
  });
  if (attempt.acquired) {
    const earlier = attempt.replaced && workspaceMetaSchema.parse(attempt.replaced.meta).run;
    return { lease: attempt.lease, crashed: earlier === run ? undefined : earlier };
  }
  const other = workspaceMetaSchema.parse(attempt.holder.meta).run;
  const orphaned = attempt.holder.state === "dead";
  const message = orphaned
    ? `Run ${other} lost its runner, and its agent or command is still at work in ${root}.`
    : `Run ${other} is at work in ${root}, and only one run may write there.`;
  const hint = orphaned
    ? `Take it up with \`dogged resume ${other}\`, or end it with \`dogged pause ${other}\`.`
    : `Wait with \`dogged wait ${other}\`, or free the workspace with \`dogged pause ${other}\`.`;
  return { busy: new DoggedError("workspace-busy", message, { hint }) };
}
