// All that is decided about a new run before anything is stored.
import { DoggedError, PROGRAM } from "@dogged/errors";
import type { ExtensionData, RunWorktree } from "../contracts/events.js";
import type { Remembered } from "../contracts/executor.js";
import type { Host } from "../contracts/host.js";
import { type Limits, mergeLimits, parseLimits } from "../contracts/limits.js";
import type { Prepared } from "../contracts/run-kind.js";
import { findRun } from "../run/read.js";
import { checkedWrappersFor, hostUnder, wrappersFor } from "../step/wrappers.js";
import { runPaths } from "../store/paths.js";
import { newRunId } from "../store/run-ids.js";
import { hostFor } from "./abilities.js";
import { prepareExtensions } from "./extend.js";
import type { Runner } from "./runner.js";

export interface NewRunRequest {
  readonly kind: string;
  readonly id: string;
  /** What the run kind's `prepare` takes. */
  readonly request: unknown;
  readonly limits?: Limits | undefined;
  /** Default: the project's. */
  readonly root?: string | undefined;
  readonly executor?: string | undefined;
  /** Lets an executor that copies the files send the files that git does not track: all of them, or these. */
  readonly sendUntracked?: boolean | readonly string[] | undefined;
  /** For a rerun: what the earlier run has stored for its executor. */
  readonly remembered?: Remembered | undefined;
  /** Launch wrappers that it is under whether or not they apply by themselves. A rerun gives those of the earlier run. */
  readonly wrappers?: string[] | undefined;
  /** Work in a worktree, whose changes reach the workspace with `applyRun`. A rerun gives that of the earlier run. */
  readonly worktree?: boolean | RunWorktree | undefined;
  /** Options of the run extensions, such as `branch`. What is absent comes from the config. */
  readonly options?: Readonly<Record<string, unknown>> | undefined;
  /** For a rerun: the data of the earlier run's extensions. */
  readonly extended?: ExtensionData | undefined;
  /** Free for the caller, such as the chat that started the run. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
}

export function runExistsError(id: string, cause?: unknown): DoggedError {
  return new DoggedError("run-exists", `There is already a run ${id}.`, {
    hint: `Choose another --id, or go on with that one: ${PROGRAM} resume ${id}`,
    cause,
  });
}

export interface PreparedRun {
  /** As the run sees it, with its executor and under its wrappers. */
  readonly host: Host;
  readonly root: string;
  readonly executor: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly limits: Limits;
  /** What the run's kind has made of the request. */
  readonly prepared: Prepared<unknown>;
  readonly extended: ExtensionData | undefined;
  /** The commit that an extension has the run's worktree made from. */
  readonly commit: string | undefined;
  readonly wrappers: string[];
}

/** Asks the run's wrappers, its kind and the extensions, any of which may refuse it. A child has only its kind to ask. */
export async function prepareRun(given: Host, run: NewRunRequest, parent?: Runner): Promise<PreparedRun> {
  const { id, root = given.project.root, executor = "local", labels = {} } = run;
  const outside = parent?.host ?? hostFor(given, executor);
  const kind = outside.registry.runKind(run.kind);
  // Asked before the request is looked at, as they have a say in its agents.
  const early = parent ? [] : await checkedWrappersFor(outside, { ...run, labels, executor });
  const host = hostUnder(outside, early);
  const asked = parseLimits(mergeLimits({}, host.defaults.limits, run.limits));
  const place = { id, root, artifacts: runPaths(host.project, id).artifacts, limits: asked, parent: parent?.state.id };
  if (await findRun(host, id)) throw runExistsError(id);
  const prepared = await kind.prepare(run.request, place, host);
  const planned = { ...place, executor, readOnly: prepared.readOnly, branch: prepared.branch };
  const { extended, commit } = parent ? {} : await prepareExtensions(host, planned, run.options, run.extended);
  const wrappers = parent ? [] : wrappersFor(host, { ...run, labels, executor, extended }).map(({ name }) => name);
  return { host, root, executor, labels, limits: prepared.limits ?? asked, prepared, extended, commit, wrappers };
}

/** What the run's kind would make of the request. It throws what a start would, and starts and stores nothing. */
export async function checkStart(host: Host, run: Omit<NewRunRequest, "id">): Promise<Prepared<unknown>> {
  return (await prepareRun(host, { ...run, id: newRunId(run.kind, host.project) })).prepared;
}
