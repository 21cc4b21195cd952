import { hasCode, ignoring, messageOf } from "@dogged/errors";
import type { Lease } from "@dogged/locks-and-leases";
import { makeDirectory, sleepUnlessAborted, systemClock, systemDisk } from "@dogged/system";
import { protectsLink } from "@dogged/verifier";
import { freezeRules, snapshotRulesSchema } from "@dogged/workspace";
import { RUN_FORMAT, type RunEventOf } from "../contracts/events.js";
import { parseLimits } from "../contracts/limits.js";
import type { ResumeRequest } from "../contracts/resume-request.js";
import { unmatchedProtect } from "../guard/unmatched.js";
import { loadInput } from "../run/fold.js";
import { Journal } from "../run/journal.js";
import { outOfSightError } from "../run/out-of-sight.js";
import { findRun } from "../run/read.js";
import { type LeaseUse, takeRunLease } from "../run/run-lease.js";
import { isFinal } from "../run/status.js";
import { titleWith } from "../run/title.js";
import { markUnstopped, unmarkUnstopped } from "../run/unstopped.js";
import { filesToWithhold } from "../step/origin.js";
import { checkedWrappersFor } from "../step/wrappers.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { ensureProject, pathWithin } from "../store/project.js";
import { keepSecretArgs } from "../store/secret-args.js";
import { awaitUpkeep } from "../upkeep/quiet.js";
import { resumeExtensions } from "./extend.js";
import { callsOutOfSight } from "./open-calls.js";
import { type NewRunRequest, prepareRun, runExistsError } from "./prepare-run.js";
import { Runner, type Services } from "./runner.js";
import { settle, warnOfUnsettled } from "./unsettled.js";
import { whileDriven } from "./while-driven.js";
import { leaveWorkspace, takeWorkspaceLease } from "./workspace-lease.js";

const QUEUE_POLL_MS = 500;

function takeWorkspace(services: Services, root: string, run: string, { epoch }: Lease): Promise<Lease> {
  return takeWorkspaceLease(services.host, root, { run, epoch }, async (crashed) => {
    try {
      // The caller's watcher is for its own run, and would take the crashed run's events for that one's.
      await (await OwnedRun.open(services.unwatched(), crashed, "brief")).during((runner) => runner.attend(true));
    } catch (error) {
      if (hasCode(error, "run-busy")) return false;
      if (hasCode(error, "unknown-run")) return true;
      services.host.warn(`The last step of the interrupted run ${crashed} could not be collected: ${messageOf(error)}`);
    }
    return true;
  });
}

/** One process's time as the owner of a run: the leases, the journal and the runner, taken and given up together. */
export class OwnedRun {
  private constructor(
    readonly runner: Runner,
    private workspaceLease?: Lease,
  ) {}

  /** Creates a run. If it throws, there is no run. */
  static async create(services: Services, run: NewRunRequest, parent?: Runner): Promise<OwnedRun> {
    const { id } = run;
    const plan = await prepareRun(services.host, run, parent);
    const { host, root, executor, labels, limits, prepared, extended, commit, wrappers } = plan;
    const { input, include = [], protection } = prepared;
    const paths = runPaths(host.project, id);
    const title = titleWith(prepared.title, prepared.args, host.redact);
    const inherited = typeof run.worktree === "object" ? run.worktree : undefined;
    const isolation = run.worktree || commit ? { inherited, commit } : undefined;
    const writes = prepared.writes && !isolation;
    await ensureProject(host.project);
    const remembered = parent ? undefined : await host.registry.executor(executor).remember?.(run.remembered);
    if (!parent) await host.registry.executor(executor).check?.(remembered);
    const lease = await takeRunLease(host, id, "runner", parent?.topJournal.lease.epoch).catch((error: unknown) => {
      throw hasCode(error, "run-busy") ? runExistsError(id, error) : error;
    });
    let workspaceLease: Lease | undefined;
    try {
      if (await findRun(host, id)) throw runExistsError(id);
      if (!parent) await warnOfUnsettled(host, root);
      // A run inside another was given its patterns by that one, which has looked at them.
      for (const warning of parent ? [] : unmatchedProtect(root, protection?.asked ?? host.defaults.protect))
        host.warn(warning);
      if (writes && !parent) workspaceLease = await takeWorkspace(services, root, id, lease);
      const ownState = pathWithin(root, host.project.home);
      const rules = await freezeRules(isolation?.inherited?.directory ?? root, {
        version: 2,
        // What a run inside another changes is the outer run's change too.
        include: [...new Set([...(parent?.rules.include ?? []), ...include])],
        exclude: ownState ? [ownState] : [],
        followLink: protection && ((link) => protectsLink(protection, link)),
      });
      await systemDisk.remove(paths.directory);
      for (const directory of [paths.inbox, paths.artifacts]) await makeDirectory(directory);
      if (!parent && prepared.args) await keepSecretArgs(host, id, prepared.args);
      await awaitUpkeep(host);
      const payloads = openPayloads(paths);
      // A run inside another withholds what the outermost does.
      const { copiesFiles } = host.executorAbilities;
      const withheld = copiesFiles && !parent ? await filesToWithhold(host, root, rules, run.sendUntracked) : [];
      const created: RunEventOf<"run.created"> = {
        type: "run.created",
        format: RUN_FORMAT,
        ...{ id, kind: run.kind, title, root, writes, executor, limits, labels, isolation, parent: parent?.state.id },
        ...(extended && { extended }),
        ...(wrappers.length > 0 && { wrappers }),
        input: await payloads.store(input),
        rules: await payloads.store(rules),
        ...((copiesFiles || remembered) && {
          remote: { withheld: await payloads.store(withheld), sendsUntracked: run.sendUntracked === true, remembered },
        }),
      };
      const stored = await loadInput(host, created);
      if (!parent) await markUnstopped(host, { id, workspace: root }, lease);
      const journal = await Journal.create(host, lease, created, stored, services.onEvent);
      return new OwnedRun(new Runner(services, journal, stored, rules, parent), workspaceLease);
    } catch (error) {
      await workspaceLease?.release();
      await lease.release();
      throw error;
    }
  }

  static async open(services: Services, id: string, use: LeaseUse, parent?: Runner): Promise<OwnedRun> {
    const lease = await takeRunLease(services.host, id, use, parent?.topJournal.lease.epoch);
    return OwnedRun.over(services, id, lease, parent);
  }

  /** Takes charge of `lease`, and releases it if the run cannot be opened. */
  static async over(services: Services, id: string, lease: Lease, parent?: Runner): Promise<OwnedRun> {
    let journal: Journal | undefined;
    try {
      await awaitUpkeep(services.host);
      journal = await Journal.open(services.host, lease, id, services.onEvent);
      const rules = snapshotRulesSchema.parse(await journal.payloads.load(journal.created.rules));
      const input = await loadInput(services.host, journal.created);
      return new OwnedRun(new Runner(services, journal, input, rules, parent));
    } catch (error) {
      await journal?.close();
      await lease.release();
      throw error;
    }
  }

  /** Throws `workspace-busy`. */
  async takeWorkspace(): Promise<void> {
    const { services, state, journal } = this.runner;
    this.workspaceLease ??= await takeWorkspace(services, state.workspace, state.id, journal.lease);
  }

  /** Answers the inbox without driving. Steps that must be ended are ended under the workspace's lease, if it is free. */
  async attend(): Promise<void> {
    const { state, inbox } = this.runner;
    inbox.drain();
    if (state.stopping && state.writes && !state.parent) await this.takeWorkspace().catch(ignoring("workspace-busy"));
    await this.runner.attend(false);
  }

  /** Makes the run ready to be driven. `false` if it is over, or not to be revived. If it throws, the run is as it was. */
  async resume(request: ResumeRequest): Promise<boolean> {
    const { state, journal, host, input } = this.runner;
    const limits = parseLimits(request.limits ?? {});
    this.runner.inbox.drain();
    if (isFinal(state.stopping)) await this.attend();
    const { revivedBy } = request;
    if (revivedBy && (state.outcome || state.stopping) && !state.terminatedIn) return false;
    const isOver = isFinal(state.outcome?.status);
    if (isOver && state.outcome?.status !== "succeeded") return false;
    const extended = await resumeExtensions(this.runner, request);
    if (isOver && !extended) return false;
    if (!state.parent) {
      const [keeper] = (await callsOutOfSight(host, state.id)).keepers;
      if (keeper) throw outOfSightError("process-elsewhere", state.id, keeper);
      await host.registry.executor(state.executor).check?.(state.remote?.remembered);
      await checkedWrappersFor(host, { ...state, options: request.options });
    }
    const kind = state.worked ? undefined : journal.kind;
    const events = (await kind?.resume?.(state, { ...request, limits }, host, input)) ?? [];
    for (const event of events) journal.kind.event.parse(event);
    // Changes that wait for a person's word are settled at once, and that needs the workspace.
    const mayQueue = request.queue && state.unsettled.length === 0;
    const writes = state.writes && !state.parent && !state.worked;
    const why = writes ? await (mayQueue ? this.tryWorkspace() : this.takeWorkspace()) : undefined;
    if (!request.indirect) await settle(this.runner, request.undo === true);
    this.runner.keepsFiles = request.keep === true;
    const effects = revivedBy && !state.outcome ? [] : events.map((event) => ({ ...event }));
    // A pause that a crash cut short is carried out first, so that it does not undo this resume.
    if (state.stopping) await this.runner.finishPause();
    if (!state.parent) await markUnstopped(host, state, journal.lease, revivedBy !== undefined);
    journal.record({ type: "run.resumed", limits, effects, extended, ...(revivedBy && { revivedBy }) });
    if (why) journal.record({ type: "run.queued", why });
    await journal.durable();
    return true;
  }

  /** Drives the run until it stops. */
  drive(): Promise<void> {
    const { host, journal, parent } = this.runner;
    const done = whileDriven(host, journal, parent?.journal);
    return this.runner.drive(journal.state.queued ? () => this.awaitWorkspace() : undefined).finally(done);
  }

  /** Gives the reason if the workspace is busy. */
  private tryWorkspace(): Promise<string | undefined> {
    return this.takeWorkspace().then(
      () => undefined,
      (error: unknown) => (hasCode(error, "workspace-busy") ? messageOf(error) : Promise.reject(error)),
    );
  }

  /** A pause or a cancel ends the wait. */
  private async awaitWorkspace(): Promise<void> {
    const { state, journal, signal } = this.runner;
    while (state.queued) {
      await sleepUnlessAborted(systemClock, QUEUE_POLL_MS, { signal });
      signal.throwIfAborted();
      const why = await this.tryWorkspace();
      if (why !== state.queued) journal.record({ type: "run.queued", why });
    }
  }

  /** Does `work`, and then gives the run up. */
  async during<Value>(work: (runner: Runner) => Promise<Value>): Promise<Value> {
    try {
      const value = await work(this.runner);
      await this.runner.journal.durable();
      return value;
    } finally {
      await this.close();
    }
  }

  /** The services go with the outermost run that uses them. */
  async close(): Promise<void> {
    const { parent, services } = this.runner;
    await this.giveUpRun().finally(() => (parent ? undefined : services.close()));
  }

  private async giveUpRun(): Promise<void> {
    const { journal, inbox, host, state } = this.runner;
    try {
      await inbox.close();
      await journal.close();
      if (state.outcome && !state.terminatedIn && !journal.broken.aborted && (await journal.lease.isHeld()))
        unmarkUnstopped(host.project, state.id);
    } finally {
      await this.giveUpWorkspace().finally(() => journal.lease.release());
      journal.fail(new Error("its owner has closed it"));
    }
  }

  /** Steps that are open, or whose results were not recorded, may have live processes. Those keep the workspace. */
  private async giveUpWorkspace(): Promise<void> {
    const { workspaceLease: lease } = this;
    const { journal, host, state } = this.runner;
    if (!lease) return;
    if (!journal.broken.aborted && state.openSteps === 0) await lease.release();
    else await leaveWorkspace(host, lease, state.id, journal.lease.epoch);
  }
}
