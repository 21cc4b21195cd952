// Which snapshots a person must see to judge a request for approval.
import { existsSync } from "node:fs";
import type { TreePair } from "@dogged/workspace";
import { isRunEvent, kindEventsOf } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import type { PendingApproval } from "../contracts/run-view.js";
import { readRun } from "../run/checkpoint.js";
import { findRun, readEvents, readSnapshots } from "../run/read.js";
import { runPaths } from "../store/paths.js";
import { openPayloads } from "../store/payloads.js";
import { approvalEventSchema } from "./approval.js";
import { START_STEP, snapshotStep } from "./snapshot-step.js";

/** `after` is the snapshot that the approval is bound to. All that leads to it counts, whoever has made it. */
export interface ApprovalTrees extends TreePair {
  /** The snapshot of the last request that a person could have looked at, if this is not the first. */
  readonly earlier?: string | undefined;
  /** The files as they are now, if they have changed since the request. */
  readonly now?: string | undefined;
  /** The first run of the lineage, if it was removed. What the runs that are gone have changed is missing. */
  readonly lacks?: string | undefined;
}

/** The outermost run that works in the same folder. */
async function outermost(host: Host, state: RunState): Promise<RunState> {
  const parent = state.parent === undefined ? undefined : await findRun(host, state.parent);
  return parent?.root === state.root ? outermost(host, parent) : state;
}

/** For a run with no starting snapshot, the first of its folder that the journal names. */
async function startOf(host: Host, { id, root, worktree }: RunState): Promise<string | undefined> {
  if (worktree?.start) return worktree.start;
  for await (const { event } of readEvents(host, id)) {
    const { data: asked } = approvalEventSchema.safeParse(event);
    if (asked?.type === "approval.requested" && asked.tree && !asked.run) return asked.tree;
    if (!isRunEvent(event)) continue;
    if (event.type === "step.changed" && event.root === root) return event.before;
    if (event.type === "step.finished" && event.step === START_STEP)
      return snapshotStep.result.parse(await openPayloads(runPaths(host.project, id)).load(event.result)).tree;
  }
  return undefined;
}

/** The trees of a node's requests that were decided, or that the run has stopped with. */
async function shownTrees(host: Host, id: string, node: string): Promise<{ tree: string; at: number }[]> {
  const shown: { tree: string; at: number }[] = [];
  let open: (typeof shown)[number] | undefined;
  for await (const { event } of readEvents(host, id)) {
    const own = kindEventsOf(event).map((each) => approvalEventSchema.safeParse(each).data);
    const change = own.find((each) => each?.node === node);
    if (change?.type === "approval.requested") open = change.tree ? { tree: change.tree, at: event.at } : undefined;
    else if (open && (change || event.type === "run.stopped")) shown.push(open);
  }
  return shown;
}

/** The run and the earlier ones that it repeats, oldest first. Those that were removed have no `state`. */
async function lineageOf(host: Host, state: RunState): Promise<{ id: string; state: RunState | undefined }[]> {
  const { lineage = [] } = host.registry.runKind(state.kind).overview?.(state) ?? {};
  const earlier = await Promise.all(lineage.map(async (id) => ({ id, state: await findRun(host, id) })));
  return [...earlier.reverse(), { id: state.id, state }];
}

async function earlierTree(host: Host, asker: RunState, request: PendingApproval): Promise<string | undefined> {
  const { approvals = [] } = host.registry.runKind(asker.kind).overview?.(asker) ?? {};
  // Outer runs know it by longer names.
  const isSame = ({ tree, requestedAt }: PendingApproval): boolean =>
    tree === request.tree && requestedAt === request.requestedAt;
  const { node } = (request.run && approvals.find(isSame)) || request;
  for (const { id, state } of (await lineageOf(host, asker)).reverse()) {
    const shown = state ? await shownTrees(host, id, node) : [];
    const last = shown.findLast(({ at }) => id !== asker.id || at !== request.requestedAt);
    if (last) return last.tree;
  }
  return undefined;
}

/** `undefined` for an approval that is bound to no files. With `look`, it also takes a snapshot, for `now`. */
export async function approvalTrees(
  host: Host,
  id: string,
  request: PendingApproval,
  look: boolean,
): Promise<ApprovalTrees | undefined> {
  const { tree: after, run = id } = request;
  if (after === undefined) return undefined;
  const { state: asker } = await readRun(host, run);
  const lineage = request.base ? [] : await lineageOf(host, await outermost(host, asker));
  let before = request.base;
  for (const { state } of lineage) before ??= state && (await startOf(host, state));
  const snapshots = await readSnapshots(host, run);
  // The work of a run that only reads lies elsewhere than in its folder.
  const isOfFolder = !request.base || asker.writes || asker.worktree;
  const now = look && isOfFolder && existsSync(snapshots.root) ? (await snapshots.take()).tree : after;
  return {
    before: before ?? after,
    after,
    earlier: request.earlier ?? (await earlierTree(host, asker, request)),
    now: now === after ? undefined : now,
    lacks: lineage[0]?.state ? undefined : lineage[0]?.id,
  };
}
