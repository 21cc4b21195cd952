import { dirname, join } from "node:path";
import { type CallContext, type CallOrigin, clip, plainText, transcriptFiles } from "@dogged/core";
import { type Clock, makeDirectory, writeDurably } from "@dogged/system";
import { type Conflict, type MergeOptions, openTransferCommit, type TransferCommit } from "@dogged/workspace";
import { baseOf, type Folder, OUTPUT_FOLDER, REPORT_FILE, type Result, reportSchema, type Work } from "../protocol.js";
import { type CallFailure, resultOfFailure } from "../results.js";

const named = (conflicts: readonly Conflict[]): string => clip(conflicts.map(({ path }) => path).join(", "), 300);

function sidesOf(transfer: TransferCommit, folder: Folder): MergeOptions | undefined {
  const sides = { base: transfer.tree(baseOf(folder)), theirs: transfer.tree(folder) };
  return sides.base === sides.theirs ? undefined : sides;
}

function warnOf(conflicts: readonly Conflict[], { step, warn }: CallOrigin): void {
  for (const { path, theirsAt } of conflicts) {
    const fate = theirsAt ? `Its version is ${theirsAt}` : "It had deleted it";
    warn(`What ${step} did to ${path} was not merged, as this machine has its own version. ${fate}.`);
  }
}

async function keepOutput(transfer: TransferCommit, directory: string): Promise<void> {
  for (const path of transcriptFiles()) {
    const bytes = await transfer.read(`${OUTPUT_FOLDER}/${path}`);
    if (!bytes) continue;
    await makeDirectory(dirname(join(directory, path)));
    await writeDurably(join(directory, path), bytes);
  }
}

/** Applies all of the changes or none, and says why none. A file that the worker was not shown only stays as it is. */
async function mergeWorkspace(
  sides: MergeOptions,
  job: string,
  context: CallContext,
  origin: CallOrigin,
): Promise<CallFailure | undefined> {
  const { workspace, withheld } = origin;
  const { conflicts } = await workspace.merge({ ...sides, dryRun: true });
  const clashes = conflicts.filter(({ path }) => !withheld.includes(path));
  await context.assertOwner();
  if (clashes.length === 0) return void warnOf((await workspace.merge(sides)).conflicts, origin);
  const patch = join(context.directory, "unmerged.patch");
  await writeDurably(patch, await workspace.patch(sides.base, sides.theirs));
  const sent = (await openTransferCommit(workspace.store, job)).tree("workspace");
  const bySetUp = new Set((await workspace.diff(sent, sides.base)).map(({ path }) => path));
  const lasting = clashes.filter(({ path }) => bySetUp.has(path));
  const why =
    lasting.length > 0
      ? `the set-up command also changes ${named(lasting)}`
      : `${named(clashes)} changed here meanwhile`;
  const message = `Its changes were not merged, as ${why}. They are kept in ${patch}`;
  return { what: lasting.length > 0 ? "stranded" : "lost", message };
}

/** Brings a fetched result into the call's directory and the run's folders. Safe to repeat. */
export async function collect(
  kind: Work["kind"],
  commits: { readonly job: string; readonly result: string },
  context: CallContext,
  origin: CallOrigin,
  clock: Clock,
): Promise<Result> {
  const transfer = await openTransferCommit(origin.workspace.store, commits.result);
  const { worker, result, warnings } = reportSchema.parse(JSON.parse(String(await transfer.read(REPORT_FILE))));
  await context.assertOwner();
  await keepOutput(transfer, context.directory);
  for (const warning of warnings) origin.warn(plainText(`${origin.step} on ${worker}: ${warning}`));

  const files = sidesOf(transfer, "workspace");
  const failure =
    files && (await origin.inTurn(origin.workspace, () => mergeWorkspace(files, commits.job, context, origin)));
  if (failure) {
    const { what, message } = failure;
    origin.warn(`${origin.step}: ${message}`);
    const usage = "usage" in result ? result.usage : undefined;
    const wasStopped = result.outcome === "cancelled" && context.signal.aborted;
    return resultOfFailure(kind, { what: wasStopped ? "cancelled" : what, message, usage }, clock.now());
  }
  const artifacts = sidesOf(transfer, "artifacts");
  if (artifacts)
    warnOf((await origin.inTurn(origin.artifacts, () => origin.artifacts.merge(artifacts))).conflicts, origin);
  // The worker's clock says how long it took. For this machine's files, the call ended with the merge.
  const endedAt = clock.now();
  return { ...result, startedAt: endedAt - (result.endedAt - result.startedAt), endedAt };
}
