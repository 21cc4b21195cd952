import {
  isRunEvent,
  openPayloads,
  type Payloads,
  pathsBetween,
  type RunEvent,
  type Runtime,
  runPaths,
  snapshotStep,
  worktreeMergeStep,
} from "@dogged/core";
import type { Snapshots, TreePair } from "@dogged/workspace";
import { z } from "zod";
import { nodeFinder } from "../graph.js";
import { type DagEvent, isSettled, nodeOfStep, topNodeOf } from "../run/state.js";
import type { StoredRun } from "./dag-run.js";
import { BEGIN_STEP, beginResult, reuseResult, reuseStep } from "./steps.js";

/** A time in which a node was at work in the workspace itself. `from` and `to` are positions in the journal. */
export interface Stretch {
  /** A top-level node. */
  readonly node: string;
  readonly from: number;
  readonly to: number;
  readonly before: string;
  readonly after: string;
  /** The changes that are the node's beyond doubt. Any other counts as a person's. */
  readonly changed: readonly string[];
  /** It is a command that declares no `writes`. */
  readonly undeclared?: true | undefined;
}

export interface Timeline {
  readonly stretches: readonly Stretch[];
  /** For each top-level node, the position from which its result knows the files. */
  readonly began: ReadonlyMap<string, number>;
  /** For a rerun that got as far as its rollback. */
  readonly beginning: z.infer<typeof beginResult> | undefined;
}

/** `owner` is the journal's segment: each runner writes its own. */
interface Place {
  readonly seq: number;
  readonly owner: unknown;
}

/** `before` is absent if the step's result has it. */
type Opening = Place & { readonly before: string | undefined };

/** The notes with which a task records that its process is about to start, under version 2 rules and version 1. */
const OPENING_NOTES = ["openings", "before"];

/** The part of an agent's or a command's result that tells of the files. */
const attemptSchema = z.object({
  footprint: z.object({ start: z.string().optional(), after: z.string(), outside: z.array(z.string()) }),
});

/** Works from steps where it can: a node's own record lacks an attempt that was cut off, and spans its pauses. */
class TimelineReader implements Timeline {
  readonly stretches: Stretch[] = [];
  readonly began = new Map<string, number>();
  beginning: Timeline["beginning"];
  private readonly run: StoredRun;
  private readonly snapshots: Snapshots;
  private readonly payloads: Payloads;
  private readonly find: ReturnType<typeof nodeFinder>;
  private readonly tries = new Map<string, { from: number; holds: string | undefined; hasStretch: boolean }>();
  private readonly steps = new Map<string, { from: number; type: string }>();
  private readonly openings = new Map<string, Opening>();
  private readonly reports = new Map<string, TreePair[]>();
  /** Top-level nodes whose `began` is final until they start again, and groups, for which it is final for good. */
  private readonly sighted = new Set<string>();
  private readonly groups = new Set<string>();

  constructor(run: StoredRun, snapshots: Snapshots, payloads: Payloads) {
    this.run = run;
    this.find = nodeFinder(run.input.graph);
    this.snapshots = snapshots;
    this.payloads = payloads;
  }

  readNode(event: DagEvent, { seq }: Place): void {
    if (event.type === "node.started") {
      const { node, holds } = event;
      const top = topNodeOf(node);
      this.tries.set(node, { from: seq, holds, hasStretch: false });
      if (node !== top) this.groups.add(top);
      if (this.groups.has(top)) return;
      this.began.set(top, seq);
      this.sighted.delete(top);
    } else if (event.type === "node.stopped" && isSettled(event.status)) {
      const { node, before, after, changed = [], reason } = event;
      const { from = seq, hasStretch = false } = this.tries.get(node) ?? {};
      if (!this.began.has(topNodeOf(node))) this.began.set(topNodeOf(node), seq);
      if (hasStretch || !before || !after) return;
      const own = reason === "outside-writes" ? [] : changed;
      this.add(node, { from: before === after ? seq : from, to: seq, before, after, changed: own });
    }
  }

  async readStep(event: RunEvent, { seq, owner }: Place): Promise<void> {
    if (!("step" in event)) return;
    const key = `${event.step}#${event.attempt}`;
    if (event.type === "step.started") this.steps.set(key, { from: seq, type: event.stepType });
    else if (event.type === "step.changed") {
      if (!event.late) this.reports.set(key, [...(this.reports.get(key) ?? []), event]);
    } else if (event.type === "step.noted" && OPENING_NOTES.includes(event.key) && !this.openings.has(key)) {
      const before = z.string().safeParse(await this.payloads.load(event.note)).data;
      if (this.worksInPlace(nodeOfStep(event.step))) this.openings.set(key, { seq, owner, before });
    } else if (event.type === "step.finished") {
      await this.finish(event.step, key, () => this.payloads.load(event.result), { seq, owner });
      this.steps.delete(key);
      this.openings.delete(key);
    }
  }

  private worksInPlace(node: string): boolean {
    return this.tries.get(node)?.holds !== undefined;
  }

  private async finish(step: string, key: string, load: () => Promise<unknown>, place: Place): Promise<void> {
    const node = nodeOfStep(step);
    const { from = place.seq, type } = this.steps.get(key) ?? {};
    const opening = this.openings.get(key);
    if (opening) {
      const { footprint } = attemptSchema.safeParse(await load()).data ?? {};
      const { start: before = opening.before, after, outside } = footprint ?? {};
      if (before === undefined || after === undefined) return;
      const seen = await this.witnessed(key, { before, after }, place.owner === opening.owner);
      const changed = seen.filter((path) => !outside?.includes(path));
      this.add(node, { from: opening.seq, to: place.seq, before, after, changed });
    } else if (step === BEGIN_STEP) {
      const result = beginResult.parse(await load());
      if (result.start) this.beginning = result;
    } else if (type === reuseStep.name) {
      const { reused, before, after, restored } = reuseResult.parse(await load());
      if (reused) this.add(node, { from, to: place.seq, before, after, changed: restored });
    } else if (type === worktreeMergeStep.name) {
      const { before, after, applied } = worktreeMergeStep.result.parse(await load());
      // It worked on the files as they were when its worktree was made.
      this.sighted.add(topNodeOf(node));
      this.add(node, { from, to: place.seq, before, after, changed: applied.map(({ path }) => path) });
    } else if (type === snapshotStep.name && this.worksInPlace(node)) {
      await this.aroundChild(step, key, snapshotStep.result.parse(await load()).tree, place);
    }
  }

  /** What was witnessed of a step. Where that is not on record, only a runner that saw both ends can vouch for a change. */
  private async witnessed(key: string, whole: TreePair, isOneOwner: boolean): Promise<string[]> {
    const pairs = this.snapshots.rules.version > 1 || !isOneOwner ? (this.reports.get(key) ?? []) : [whole];
    const changed = new Set<string>();
    for (const { before, after } of pairs)
      for (const path of await pathsBetween(this.snapshots, before, after)) changed.add(path);
    return [...changed];
  }

  /** A goal or a script has a snapshot step on either side. */
  private async aroundChild(step: string, key: string, tree: string, { seq, owner }: Place): Promise<void> {
    const node = nodeOfStep(step);
    const { seq: from, before, owner: opener } = this.openings.get(node) ?? {};
    if (step.endsWith("~before")) this.openings.set(node, { seq, owner, before: tree });
    if (!step.endsWith("~after") || from === undefined || before === undefined) return;
    const hasStrayed = this.run.state.data.nodes[node]?.reason === "outside-writes";
    const own = await this.witnessed(key.replace("~after#", "#"), { before, after: tree }, owner === opener);
    this.add(node, { from, to: seq, before, after: tree, changed: hasStrayed ? [] : own });
  }

  private add(id: string, stretch: Omit<Stretch, "node">): void {
    const { from } = stretch;
    const node = topNodeOf(id);
    const current = this.tries.get(id);
    if (current) current.hasStretch = true;
    this.began.set(node, this.sighted.has(node) ? Math.min(from, this.began.get(node) ?? from) : from);
    this.sighted.add(node);
    const undeclared = (current?.holds === "shared" && this.find(id)?.kind === "run") || undefined;
    this.stretches.push({ ...stretch, node, undeclared, changed: current?.holds === "read" ? [] : stretch.changed });
  }
}

/** Who worked on the files when, from a run's journal. */
export async function readTimeline(runtime: Runtime, run: StoredRun, snapshots: Snapshots): Promise<Timeline> {
  const { id } = run.state;
  const reader = new TimelineReader(run, snapshots, openPayloads(runPaths(runtime.host.project, id)));
  for await (const { event, seq, cursor } of runtime.events(id)) {
    const place = { seq, owner: cursor.segment };
    // The fold has checked each event against its schema.
    if (isRunEvent(event)) await reader.readStep(event, place);
    else reader.readNode(event as unknown as DagEvent, place);
  }
  return reader;
}
