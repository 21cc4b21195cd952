import { createReadStream, existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  type Activity,
  addUsage,
  type CallContext,
  describeCommand,
  launchWrapping,
  transcriptFiles,
  type Usage,
} from "@dogged/core";
import { DoggedError, isDoggedError } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import {
  createWorktree,
  openSnapshots,
  openTransferCommit,
  packTransferCommit,
  type Snapshots,
  treeWithout,
} from "@dogged/workspace";
import {
  baseOf,
  FOLDERS,
  type Folder,
  JOB_FILE,
  type Job,
  jobSchema,
  OUTPUT_FOLDER,
  REPORT_FILE,
  type Report,
  type Result,
  type Work,
} from "../protocol.js";
import { CANCELLED, type CallFailure, resultOfFailure } from "../results.js";
import type { WorkerContext } from "./context.js";
import { CALLS } from "./directory.js";
import { asBytes, type Moves, masking, type Rewrite, relocateWork, relocation, rewriteJson } from "./rewrite.js";

export interface JobTask {
  readonly worker: WorkerContext;
  readonly store: string;
  /** The job, which has been fetched. */
  readonly commit: string;
  /** Empty. */
  readonly directory: string;
  /** What replaced workers spent on this call. */
  readonly spentBefore: Usage;
  /** Ends the processes. What they have done is packed all the same. */
  readonly signal: AbortSignal;
  onActivity(activity: Activity): void;
}

/** Git hosts refuse files not much larger. */
const MOST_OUTPUT_BYTES = 32 * 1024 * 1024;
/** What keeps a launch wrapper from doing its work on this machine, however often it is tried. */
const REFUSALS = ["launch-not-wrapped", "launch-wrapper-failed", "missing-package", "cannot-confine", "invalid-config"];
const NEVER: AbortSignal = new AbortController().signal;

/** A job at work in its checkout. */
interface CheckedOut extends JobTask {
  readonly job: Job;
  readonly folders: Record<Folder, Snapshots>;
  /** For the user, by way of the coordinator. */
  readonly warnings: string[];
}

/** Throws `launch-not-wrapped` if this worker lacks one of the job's launch wrappers. */
function contextOf(task: CheckedOut, name: string, call: Work["call"]): CallContext {
  const { worker, directory, signal, onActivity, job, folders, warnings } = task;
  // An agent has no business with Temporal, and a project's own tests might take its server for theirs.
  const env = Object.fromEntries(Object.entries(worker.env).filter(([variable]) => !variable.startsWith("TEMPORAL_")));
  const owner = { deposed: NEVER, assertOwner: async (): Promise<void> => undefined };
  const context = { ...owner, directory: join(directory, name), env, signal, onActivity };
  if (!job.wrapping) return context;
  if (!worker.host) {
    throw new DoggedError("launch-not-wrapped", "It has no launch wrappers.", { hint: "Give runWorker a `host`." });
  }
  const tell = (by: string, message: string): void => void warnings.push(`${by}: ${message}`);
  const place = { checkout: folders.workspace.root, others: [], artifacts: folders.artifacts.root, tell };
  return { ...context, ...launchWrapping(worker.host, job.wrapping, call, place) };
}

async function checkOut(task: JobTask, job: Job, trees: Record<Folder, string>): Promise<Record<Folder, Snapshots>> {
  const { store, directory } = task;
  // It has no repository, so the worktree gets one of its own.
  const source = { root: join(directory, "source"), store, rules: job.workspace.rules };
  const artifacts = openSnapshots({ root: join(directory, "artifacts"), store, rules: job.artifacts.rules });
  for (const path of [source.root, artifacts.root]) await mkdir(path);
  await artifacts.restore(trees.artifacts);
  const workspace = await createWorktree({ source, directory: join(directory, "workspace"), tree: trees.workspace });
  return { workspace, artifacts };
}

async function setUp(task: CheckedOut): Promise<CallFailure | undefined> {
  const { setup } = task.job;
  if (!setup) return undefined;
  task.onActivity({ type: "notice", text: "setting up" });
  const call = { ...setup, cwd: task.folders.workspace.root, purpose: "setup" } as const;
  const result = await task.worker.executor.command(call, contextOf(task, CALLS.setup, call));
  if (result.outcome === "cancelled") return CANCELLED;
  if (result.outcome === "exited" && result.exitCode === 0) return undefined;
  const message = `The set-up command on ${task.worker.name} ${describeCommand(result)}`;
  return { what: result.outcome === "lost" ? "lost" : "impossible", message };
}

async function call(task: CheckedOut, work: Work): Promise<Result> {
  const { executor, drivers, name } = task.worker;
  const context = contextOf(task, CALLS.main, work.call);
  task.onActivity({ type: "notice", text: "" });
  if (work.kind === "command") return executor.command(work.call, context);
  const driver = drivers.find((known) => known.name === work.call.agent.driver);
  if (!driver) {
    const message = `The worker ${name} has no driver "${work.call.agent.driver}". Add its plugin to that worker's config.`;
    return resultOfFailure(work.kind, { what: "impossible", message }, systemClock.now());
  }
  // Temporal holds the worker to its cap.
  const result = await executor.agent({ ...work.call, outsideCap: true }, driver, context);
  return { ...result, conversation: undefined, usage: addUsage(task.spentBefore, result.usage) };
}

async function outputOf(directory: string, rewrite: Rewrite, warnings: string[]): Promise<Record<string, Buffer>> {
  const files: Record<string, Buffer> = {};
  for (const name of transcriptFiles().filter((file) => existsSync(join(directory, file)))) {
    const path = join(directory, name);
    if (statSync(path).size > MOST_OUTPUT_BYTES) warnings.push(`Only the first 32 MiB of its ${name} were kept.`);
    const bytes = await buffer(createReadStream(path, { end: MOST_OUTPUT_BYTES - 1 }));
    files[`${OUTPUT_FOLDER}/${name}`] = Buffer.from(rewrite(bytes.toString("latin1")), "latin1");
  }
  return files;
}

/** A file that no snapshot can hold looks deleted, so it is left out of both sides and the coordinator keeps its own. */
async function sidesOf(folder: Snapshots, base: string, warnings: string[]): Promise<[string, string]> {
  const { tree, skipped } = await folder.take();
  const left = skipped.filter(({ path, reason }) => reason !== "special" && !folder.rules.repositories.includes(path));
  for (const { path, reason } of left.slice(0, 10)) warnings.push(`${path} was not sent back (${reason}).`);
  const paths = left.map(({ path }) => path);
  return [await treeWithout(folder.store, base, paths), await treeWithout(folder.store, tree, [])];
}

/** Does a job in a fresh checkout, and gives the commit of its result. */
export async function perform(task: JobTask): Promise<string> {
  const { worker, store, commit, directory } = task;
  const transfer = await openTransferCommit(store, commit);
  const job = jobSchema.parse(JSON.parse(String(await transfer.read(JOB_FILE))));
  const bases = { workspace: transfer.tree("workspace"), artifacts: transfer.tree("artifacts") };
  const folders = await checkOut(task, job, bases);
  const moves: Moves = FOLDERS.map((folder) => [job[folder].path, folders[folder].root]);

  const warnings: string[] = [];
  const checkedOut = { ...task, job, folders, warnings };
  const refused = (error: unknown): CallFailure => {
    if (!job.wrapping || !isDoggedError(error) || !REFUSALS.includes(error.code)) throw error;
    return {
      what: "impossible",
      message: `The worker ${worker.name} refused the call. ${error.message} ${error.hint}`,
    };
  };
  const failure = await setUp(checkedOut).catch(refused);
  // What the set-up command changed is not the call's work.
  if (job.setup) bases.workspace = (await folders.workspace.take()).tree;
  const work = relocateWork(job.work, relocation([[job.root, folders.workspace.root], ...moves]));
  const failed = (why: CallFailure): Result => resultOfFailure(work.kind, why, systemClock.now());
  const result = failure
    ? failed(failure)
    : await call(checkedOut, work).catch((error: unknown) => failed(refused(error)));

  const trees: Record<string, string> = {};
  for (const name of FOLDERS) [trees[baseOf(name)], trees[name]] = await sidesOf(folders[name], bases[name], warnings);
  const outward = (spell: Rewrite): Rewrite => {
    const mask = masking(worker.env, spell);
    const move = relocation(moves.map(([there, here]) => [spell(here), spell(there)]));
    return (text) => move(mask(text));
  };
  // An agent's files are JSON, which a path with a quote in it would break.
  const rewrite = work.kind === "agent" ? masking(worker.env, asBytes) : outward(asBytes);
  const output = await outputOf(join(directory, CALLS.main), rewrite, warnings);
  const told = rewriteJson([...new Set(warnings)], masking(worker.env));
  const report: Report = { worker: worker.name, result: rewriteJson(result, outward(String)), warnings: told };
  return packTransferCommit(store, {
    trees,
    files: { ...output, [REPORT_FILE]: JSON.stringify(report) },
    parent: commit,
  });
}
