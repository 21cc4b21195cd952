import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { DoggedError, hasCode, isDoggedError, PROGRAM } from "@dogged/errors";
import type { Cursor, Entry } from "@dogged/event-log";
import { type ProcessIdentity, sleepUnlessAborted, systemClock, systemDisk, unlessMissing } from "@dogged/system";
import type { Command, JournalEvent, Outcome } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { ResumeRequest } from "../contracts/resume-request.js";
import type { RunContext } from "../contracts/run-kind.js";
import type { RunState } from "../contracts/run-state.js";
import type { RunView } from "../contracts/run-view.js";
import { resolveMaxWorkers } from "../executor/index.js";
import { readRun } from "../run/checkpoint.js";
import { readEvents } from "../run/read.js";
import { runFamily, takeRunLease } from "../run/run-lease.js";
import { isActive, isFinal } from "../run/status.js";
import { unmarkUnstopped } from "../run/unstopped.js";
import { viewOf } from "../run/view.js";
import type { Watcher } from "../step/services.js";
import { forgetHeadlines } from "../store/headlines.js";
import { projectPaths, runPaths } from "../store/paths.js";
import { assertPlainId, matchRunId, newRunId, runIds, topRunId, unknownRun, unmatchedRun } from "../store/run-ids.js";
import { assumeDead } from "./assume-dead.js";
import { type DeliveryOptions, deliver } from "./deliver.js";
import { concludeExtended } from "./extend.js";
import { createHost, type RuntimeOptions } from "./host.js";
import { inspectRun, listRuns, type RunList } from "./inspect.js";
import { tellOfKeptWork } from "./kept-work.js";
import { OwnedRun } from "./owned-run.js";
import type { NewRunRequest } from "./prepare-run.js";
import type { Services } from "./runner.js";
import { createServices } from "./services.js";
import { ownPause } from "./termination.js";

export interface StartRequest extends Omit<NewRunRequest, "id"> {
  /** Default: the kind's name and a random part. */
  readonly id?: string | undefined;
}

/** A run that this process drives. */
export interface RunHandle {
  readonly id: string;
  /** The run when it ends or needs a person. Rejects only if this process can no longer record it. */
  readonly done: Promise<RunView>;
  /** Ends the running steps and pauses the run. */
  pause(): void;
}

/** `conclude` records a new outcome for the run. */
type Operation<Value> = (run: RunContext, conclude: (outcome: Outcome) => void) => Promise<Value>;

export interface OperateOptions {
  /** Take the workspace's lease too. */
  readonly writes?: boolean | undefined;
  /** Also take a run that was interrupted in the middle of steps. Those stay open, for a resume to adopt. */
  readonly interrupted?: boolean | undefined;
  /** Aborting ends the operation's steps. */
  readonly signal?: AbortSignal | undefined;
  readonly watch?: Watcher | undefined;
}

export interface EventOptions {
  /** Go on until the run's present runner stops. */
  readonly follow?: boolean | undefined;
  readonly from?: Cursor | undefined;
  /** Aborting ends the stream quietly. */
  readonly signal?: AbortSignal | undefined;
}

interface RemoveOptions {
  /** Instead of being cancelled, the run must have no runner, and this is asked once nobody can resume it. */
  confirm?(): Promise<boolean>;
  /** The run and the runs inside it, from a caller that has listed them for many runs. `confirm` must vouch for it. */
  readonly family?: readonly string[] | undefined;
}

const POLL_MS = 100;

/** The runs of one project. Ids are whole ids: see `resolve`. */
export class Runtime {
  readonly host: Host;
  private readonly configuredWorkers: unknown;

  constructor(options: RuntimeOptions) {
    this.host = createHost(options);
    this.configuredWorkers = options.maxWorkers;
  }

  /** Resolves once the run is on disk and this process owns it. If it rejects, nothing was started. */
  async start({ id, ...run }: StartRequest, watch?: Watcher): Promise<RunHandle> {
    if (id !== undefined) assertPlainId(id);
    const request = { ...run, id: id ?? newRunId(run.kind, this.host.project) };
    return handleOf(await OwnedRun.create(this.services(watch, true), request), true);
  }

  /** A run that is over is only reported, unless an extension has more to do after its success. If it rejects, the run is as it was. */
  async resume(id: string, request: ResumeRequest = {}, watch?: Watcher): Promise<RunHandle> {
    this.assertTopRun(id, "resume");
    const view = await this.status(id);
    const mayGoOn =
      view.status === "succeeded" && !view.imported && (request.options ?? (await this.state(id)).extended);
    if (isFinal(view.status) && !mayGoOn) return { id, done: Promise.resolve(view), pause: () => undefined };
    const owned = await OwnedRun.open(this.services(watch, true), id, "runner");
    try {
      return handleOf(owned, await owned.resume(request));
    } catch (error) {
      await owned.close();
      throw error;
    }
  }

  /** Applies a command once, whether or not the run has a runner. Throws its refusal. */
  async command(id: string, command: Command, options: DeliveryOptions = {}): Promise<{ wake: boolean }> {
    const answer = await deliver(this.services(), id, command, options);
    if (command.type === "cancel" || command.type === "supersede") await tellOfKeptWork(this.host, id);
    return answer;
  }

  /** Owns a run that has no runner for the length of `work`, which may record events and run steps. */
  async operate<Value>(id: string, options: OperateOptions, work: Operation<Value>): Promise<Value> {
    const { writes, interrupted, signal, watch } = options;
    await readRun(this.host, id);
    const owned = await OwnedRun.open(this.services(watch), id, "brief");
    return owned.during(async (runner) => {
      await owned.attend();
      if (runner.state.openSteps > 0 && !interrupted) {
        throw new DoggedError("run-busy", `Run ${id} was interrupted in the middle of a step.`, {
          hint: `Settle it first: ${PROGRAM} pause ${id}`,
        });
      }
      if (writes) await owned.takeWorkspace();
      const abort = (): void => runner.interrupt(signal?.reason);
      signal?.throwIfAborted();
      signal?.addEventListener("abort", abort);
      const conclude = (outcome: Outcome): void => concludeExtended(runner, outcome);
      return work(runner, conclude).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  /** Ends the run if it is not over, and removes it with the runs inside it. A run that cannot be read is removed too. */
  async remove(id: string, { confirm, family }: RemoveOptions = {}): Promise<void> {
    const { host } = this;
    this.assertTopRun(id, "clear");
    const members = async (): Promise<readonly string[]> => family ?? runFamily(host, id);
    if ((await members()).length === 0) throw unknownRun(id, host.project);
    if (!confirm) {
      await deliver(this.services(), id, { type: "cancel" }).catch((error: unknown) => {
        if (!isDoggedError(error)) throw error;
        if (!hasCode(error, "run-ended", "unknown-run", "imported-run"))
          host.warn(`Run ${id} could not be cancelled first: ${error.message}`);
      });
      await tellOfKeptWork(host, id);
    }
    const lease = await takeRunLease(host, id, "brief");
    try {
      if (confirm && !(await confirm())) return;
      for (const member of [...(await members())].sort().reverse()) {
        // Renamed first, so that a crash never leaves half a run.
        const trash = join(projectPaths(host.project).runs, `.removed-${randomUUID()}`);
        await unlessMissing(systemDisk.rename(runPaths(host.project, member).directory, trash));
        await systemDisk.remove(trash);
      }
      unmarkUnstopped(host.project, id);
      forgetHeadlines(host.project);
    } finally {
      await lease.release();
    }
  }

  /** Takes a person's word that the run's processes on a machine or in a container that is gone have ended. Gives those. */
  assumeDead(id: string): Promise<ProcessIdentity[]> {
    this.assertTopRun(id, "assume-dead");
    return assumeDead(this.host, id);
  }

  /** Takes an id, a unique prefix of one, or `last`. */
  async resolve(text: string): Promise<string> {
    const { project } = this.host;
    if (text !== "last") return matchRunId(text, await runIds(project), project);
    const [newest] = (await this.list()).runs;
    if (!newest) throw unmatchedRun(text, project);
    return newest.id;
  }

  async status(id: string): Promise<RunView> {
    return (await inspectRun(this.host, id)).view;
  }

  /** The whole state, of which `status` is the users' view. */
  async state(id: string): Promise<RunState> {
    return (await readRun(this.host, id)).state;
  }

  /** All the runs that users have started, or only those of `ids`. */
  list(ids?: readonly string[]): Promise<RunList> {
    return listRuns(this.host, ids);
  }

  /** Whether a follower should go on is asked of the run's state, so an old `run.stopped` never ends it. */
  async *events(id: string, { follow, from, signal }: EventOptions = {}): AsyncGenerator<Entry<JournalEvent>> {
    for (let seen = await inspectRun(this.host, id); ; seen = await inspectRun(this.host, id, seen.fold)) {
      for await (const entry of readEvents(this.host, id, from)) {
        if (signal?.aborted) return;
        from = entry.cursor;
        yield entry;
      }
      if (!follow || !isActive(seen.view.status) || !(await waitToPoll(signal))) return;
    }
  }

  /** The run once no runner is at work on it; or as it stands, if `signal` fires first. */
  async wait(id: string, signal?: AbortSignal): Promise<RunView> {
    let seen = await inspectRun(this.host, id);
    while (isActive(seen.view.status) && (await waitToPoll(signal))) seen = await inspectRun(this.host, id, seen.fold);
    return seen.view;
  }

  private assertTopRun(id: string, verb: string): void {
    if (topRunId(id) === id) return;
    throw new DoggedError("child-run", `Run ${id} is a part of run ${topRunId(id)}.`, {
      hint: `${PROGRAM} ${verb} ${topRunId(id)}`,
    });
  }

  private services(watch?: Watcher, launches: boolean = false): Services {
    const cap = { env: this.host.env, configured: this.configuredWorkers, cores: availableParallelism() };
    const { maxWorkers, warning } = resolveMaxWorkers(cap);
    if (warning && launches) this.host.warn(warning);
    return createServices(this.host, maxWorkers, watch);
  }
}

export function createRuntime(options: RuntimeOptions): Runtime {
  return new Runtime(options);
}

/** `false` once `signal` has fired. Other processes are watched in real time, whatever the injected clock does. */
async function waitToPoll(signal: AbortSignal | undefined): Promise<boolean> {
  await sleepUnlessAborted(systemClock, POLL_MS, { signal });
  return !signal?.aborted;
}

function handleOf(owned: OwnedRun, drive: boolean): RunHandle {
  const { runner } = owned;
  const done = owned.during(async () => {
    if (drive) await owned.drive();
    return viewOf(runner.host, runner.state);
  });
  return { id: runner.state.id, done, pause: () => runner.command(ownPause()) };
}
