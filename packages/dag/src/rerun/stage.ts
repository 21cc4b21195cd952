import {
  assertIdle,
  assertNoFollowUp,
  assertNotImported,
  isActive,
  type Limits,
  newRunId,
  type RunHandle,
  type Runtime,
  type RunView,
  type Watcher,
} from "@dogged/core";
import { DoggedError, messageOf, PROGRAM } from "@dogged/errors";
import type { Lease } from "@dogged/locks-and-leases";
import { systemClock } from "@dogged/system";
import { canonical, hashOf } from "../graph.js";
import { FrozenRequest } from "../run/prepare.js";
import { childInput } from "./child-input.js";
import { loadDagRun, type StoredRun, unlessUnknown } from "./dag-run.js";
import { waitThroughRecoveries } from "./follow.js";
import { blockedError, draftRerun, type RerunPlan } from "./plan.js";
import type { DraftRequest, RerunOptions } from "./request.js";
import { assertSameRequest, conflictError, findRequest, freeId, type RequestRecord, takeId } from "./request-ids.js";
import { RerunLease, type RerunRecord } from "./rerun-lease.js";

export interface RerunRequest {
  /** A run's id, a unique prefix of it, or `last`. */
  readonly parent: string;
  readonly options?: RerunOptions | undefined;
  /** They override the parent's. */
  readonly limits?: Limits | undefined;
  readonly labels?: Readonly<Record<string, string>> | undefined;
  /** The new run's id. */
  readonly id?: string | undefined;
  /** The same id again gives the first rerun, and starts no other. */
  readonly requestId?: string | undefined;
  /** The `fingerprint` of the plan that is to be carried out. */
  readonly expect?: string | undefined;
}

/** `replay`: an earlier request with the same id started the run. */
export type RerunHandle = RunHandle & { readonly replay?: true };

export interface Staging extends Omit<RerunRequest, "parent" | "options" | "requestId">, DraftRequest {
  readonly record?: RequestRecord | undefined;
  readonly recoveries?: number | undefined;
  readonly watch?: Watcher | undefined;
}

/** How long a rival waits to hear what became of another process's staging. */
const STAGING_WAIT_MS = 15_000;
const POLL_MS = 50;

function followError(reruns: RerunLease, { child, pid }: RerunRecord, view: RunView | undefined): DoggedError {
  if (!view) return reruns.heldError(child, pid, `${child} was removed. Start anew with \`${PROGRAM} run\`.`);
  if (isActive(view.status)) return reruns.heldError(child, view.pid ?? pid, `Follow it: ${PROGRAM} wait ${child}`);
  const hint = `${child} is ${view.status}. Later reruns start from there: ${PROGRAM} rerun ${child}`;
  return reruns.heldError(child, pid, hint);
}

/** Another process drives the run, so `pause` only ends the wait for it. */
function replayOf(runtime: Runtime, id: string): RerunHandle {
  const leave = new AbortController();
  return { id, replay: true, done: waitThroughRecoveries(runtime, id, leave.signal), pause: () => leave.abort() };
}

/** Gives a dead runner's steps their results. A rerun keeps the files, so a question about them is put first. */
async function collectSteps(runtime: Runtime, id: string): Promise<void> {
  const before = await runtime.state(id);
  if (before.openSteps === 0 && (before.outcome || before.unsettled.length === 0)) return;
  await runtime.command(id, { type: "pause" });
  const { outcome, unsettled } = await runtime.state(id);
  // Other changes count as drift, of which the plan tells.
  if (outcome?.reason !== "unsettled-changes" || unsettled.every(({ unprotected }) => unprotected)) return;
  throw new DoggedError("workspace-drift", outcome.message ?? "", {
    hint: `To keep them, give this command again. To put them back and go on: ${PROGRAM} resume ${id} --undo`,
  });
}

async function stageChild(runtime: Runtime, reruns: RerunLease, lease: Lease, staging: Staging): Promise<RunHandle> {
  const { host } = runtime;
  const { record, expect, recoveries = 0 } = staging;
  await assertIdle(host, reruns.parent);
  await assertNoFollowUp(host, reruns.parent, "revise");
  await collectSteps(runtime, reruns.parent);
  const parent = await loadDagRun(host, reruns.parent);
  const draft = await draftRerun(runtime, parent, staging);
  if (expect !== undefined && expect !== draft.plan.fingerprint) {
    throw new DoggedError("plan-changed", "The files, the workflow or the run have changed since that plan was made.", {
      hint: `${PROGRAM} rerun ${reruns.parent} --plan`,
    });
  }
  if (!draft.plan.ok) throw blockedError(draft.plan);
  const input = await childInput(host, draft, recoveries);
  for (const warning of draft.warnings) host.warn(warning);
  const child = lease.identity ?? staging.id ?? newRunId(input.name, host.project);
  if (staging.id !== undefined && staging.id !== child)
    host.warn(`This continues the rerun ${child}, which was cut off.`);
  if (record) await takeId(host, record);
  await reruns.bind(lease, { child, requestId: record?.requestId, started: false });
  const { workspace: root, isolation, worktree, executor, wrappers, remote, data } = parent.state;
  const { rerunReason: _parentsOwn, ...labels } = parent.state.labels;
  // What the parent's nodes wrote is the run's own work, although git may not track it.
  const sendUntracked = remote?.sendsUntracked || Object.values(data.nodes).flatMap(({ changed = [] }) => changed);
  const run = {
    id: child,
    kind: "dag",
    request: new FrozenRequest(input),
    root,
    // What it reuses of the parent's work is in the parent's worktree, until that has been applied.
    worktree: worktree && !worktree.removed ? { ...worktree, conflicted: undefined } : isolation !== undefined,
    executor,
    wrappers,
    sendUntracked,
    remembered: remote?.remembered,
    extended: parent.state.extended ?? {},
    limits: draft.limits,
    labels: { ...labels, ...staging.labels },
  };
  return runtime.start(run, staging.watch).catch(async (error: unknown) => {
    if (record) await freeId(host, record.requestId);
    throw error;
  });
}

/** For the holder of the lease: starts the child, or takes up the one that a dead holder left. */
async function carryOut(
  runtime: Runtime,
  reruns: RerunLease,
  lease: Lease,
  staging: Staging,
): Promise<RerunHandle | undefined> {
  const earlier = await reruns.record();
  if (earlier && (await unlessUnknown(runtime.status(earlier.child)))?.status !== "interrupted") return undefined;
  const { record, limits, watch } = staging;
  const replay = record !== undefined && record.requestId === earlier?.requestId;
  if (earlier && !replay)
    runtime.host.warn(`This continues the rerun ${earlier.child}, as it was planned when it was cut off.`);
  const handle = earlier
    ? await runtime.resume(earlier.child, { limits }, watch)
    : await stageChild(runtime, reruns, lease, staging);
  const requestId = earlier ? earlier.requestId : record?.requestId;
  // The child is running by now, and it is found without this mark for as long as it exists.
  await reruns.bind(lease, { child: handle.id, requestId, started: true }).catch((error: unknown) => {
    runtime.host.warn(`The rerun ${handle.id} could not be marked as started: ${messageOf(error)}`);
  });
  // The lease stays with this process for as long as it drives the child.
  return { ...handle, ...(replay && { replay }), done: handle.done.finally(() => lease.release()) };
}

/** Every kind of rerun comes through here. */
export async function stageRerun(runtime: Runtime, parent: StoredRun["state"], staging: Staging): Promise<RerunHandle> {
  const reruns = new RerunLease(runtime.host, parent);
  const { record } = staging;
  // Other processes are watched in real time, whatever the injected clock does.
  for (const began = systemClock.now(); ; await systemClock.sleep(POLL_MS)) {
    const attempt = await reruns.tryAcquire();
    if (attempt.acquired) {
      let handle: RerunHandle | undefined;
      try {
        handle = await carryOut(runtime, reruns, attempt.lease, staging);
        if (handle) return handle;
      } finally {
        if (!handle) await attempt.lease.release();
      }
    }
    const outOfTime = systemClock.now() - began > STAGING_WAIT_MS;
    const earlier = await reruns.record();
    const view = earlier && (await unlessUnknown(runtime.status(earlier.child)));
    if (earlier && view?.status !== "interrupted") {
      // A rival may have used this id for another request since it was last looked at.
      const first = record && (await findRequest(runtime.host, record.requestId));
      if (record && first) assertSameRequest(first, record);
      if (!record || record.requestId !== earlier.requestId) throw followError(reruns, earlier, view);
      if (!view || !first) throw conflictError(record.requestId, `started ${earlier.child}, whose record is gone`);
      return replayOf(runtime, earlier.child);
    }
    if (outOfTime && !attempt.acquired) throw reruns.holderError(attempt.holder);
  }
}

function assertNotActive({ id, status }: RunView): void {
  if (!isActive(status)) return;
  throw new DoggedError("run-busy", `Run ${id} is still ${status}.`, {
    hint: `Wait with \`${PROGRAM} wait ${id}\`, or stop it with \`${PROGRAM} pause ${id}\`.`,
  });
}

/** Starts the one child of a workflow's run. If it rejects, nothing was started. */
export async function startRerun(runtime: Runtime, request: RerunRequest, watch?: Watcher): Promise<RerunHandle> {
  const { parent: named, requestId, options = {}, ...rest } = request;
  const first = requestId === undefined ? undefined : await findRequest(runtime.host, requestId);
  const id = first?.named === named ? first.parent : await runtime.resolve(named);
  const { state } = await loadDagRun(runtime.host, id);
  assertNotImported(state);
  const hash = hashOf([state.createdAt, canonical({ ...rest, options })]);
  const record = requestId === undefined ? undefined : { requestId, parent: id, named, request: hash };
  if (first && record) assertSameRequest(first, record);
  assertNotActive(await runtime.status(id));
  return stageRerun(runtime, state, { ...rest, options, record, watch });
}

/** What `startRerun` would do now. It takes no lease. A blocked plan is a result; a parent that cannot have one throws. */
export async function previewRerun(
  runtime: Runtime,
  request: Pick<RerunRequest, "parent" | "options" | "limits">,
): Promise<RerunPlan> {
  const { options = {}, limits } = request;
  const parent = await loadDagRun(runtime.host, await runtime.resolve(request.parent));
  assertNotImported(parent.state);
  assertNotActive(await runtime.status(parent.state.id));
  const reruns = new RerunLease(runtime.host, parent.state);
  const earlier = await reruns.record();
  if (earlier) throw followError(reruns, earlier, await unlessUnknown(runtime.status(earlier.child)));
  return (await draftRerun(runtime, parent, { options, limits })).plan;
}
