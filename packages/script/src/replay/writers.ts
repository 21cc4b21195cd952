import { pathsBetween, pathWithin, readSnapshots } from "@dogged/core";
import { callOfStep, isOutcomeStep, type ScriptRun } from "../run/state.js";
import { recordedOutcome } from "./call.js";
import { hashInputs } from "./inputs.js";

type Snapshots = Awaited<ReturnType<typeof readSnapshots>>;

/** What a writing call did before its runner died is on record only once its step has been collected. */
async function collectCutOff(run: ScriptRun, resumedAt: number): Promise<void> {
  for (const open of Object.values(run.state.open)) {
    const writes = run.state.data.calls[callOfStep(open.step)]?.execution?.writes && !isOutcomeStep(open.step);
    const isAtWork = open.calls.length > 0 || open.step.endsWith("~merge") || open.stepType === "child-run";
    if (writes && isAtWork && open.startedAt < resumedAt)
      await run.step(open, run.host.registry.stepType(open.stepType), undefined);
  }
}

/** What each finished writing call changed, in the order of their outcomes. */
export async function writtenByCalls(run: ScriptRun): Promise<{ call: string; tree: string; paths: string[] }[]> {
  const finished = Object.values(run.state.data.calls)
    .flatMap(({ call, execution }) => (execution?.writes && execution.order ? { call, execution } : []))
    .sort((a, b) => (a.execution.order ?? 0) - (b.execution.order ?? 0));
  const written: { call: string; tree: string; paths: string[] }[] = [];
  for (const { call, execution } of finished) {
    const { wrote } = await recordedOutcome(run, call, execution);
    if (wrote) written.push({ call, ...wrote });
  }
  return written;
}

/** Who made the present content of files, as far as the run has witnessed it. Paths are absolute. */
export class Writers {
  private readonly run: ScriptRun;
  private readonly resumedAt: number;
  private readonly isCovered = new Map<string, boolean>();
  private opened: Promise<Snapshots> | undefined;

  constructor(run: ScriptRun, resumedAt: number) {
    this.run = run;
    this.resumedAt = resumedAt;
  }

  /** For each file, the run's calls that left it as it is now. With none, someone else changed it. */
  async of(paths: readonly string[]): Promise<Map<string, string[]>> {
    const known = await this.recorded(paths);
    if ([...known.values()].every((calls) => calls.length > 0)) return known;
    await collectCutOff(this.run, this.resumedAt);
    return this.recorded(paths);
  }

  /** Does a call's work, and puts on record what it did to the script's inputs that no snapshot covers. */
  async watching<Value>(call: string, work: () => Promise<Value>): Promise<Value> {
    const unwatched = await this.uncoveredInputs();
    const before = await hashInputs(unwatched);
    const value = await work();
    const changed = Object.entries(await hashInputs(unwatched)).filter(([path, hash]) => hash !== before[path]);
    if (changed.length > 0) this.run.record({ type: "script.wrote", call, inputs: Object.fromEntries(changed) });
    return value;
  }

  private snapshots(): Promise<Snapshots> {
    this.opened ??= readSnapshots(this.run.host, this.run.state.id);
    return this.opened;
  }

  private async uncoveredInputs(): Promise<string[]> {
    const { root, data } = this.run.state;
    for (const path of data.inputs.filter((input) => !this.isCovered.has(input))) {
      const inner = pathWithin(root, path);
      this.isCovered.set(path, Boolean(inner) && (await this.snapshots()).covers(inner ?? ""));
    }
    return data.inputs.filter((path) => !this.isCovered.get(path));
  }

  private async recorded(paths: readonly string[]): Promise<Map<string, string[]>> {
    const { root, data } = this.run.state;
    const writers = new Map(paths.map((path): [string, string[]] => [path, []]));
    if (paths.length === 0) return writers;
    const snapshots = await this.snapshots();
    const { tree: now } = await snapshots.take();
    const differing = async (from: string, to: string): Promise<Set<string>> =>
      new Set((await pathsBetween(snapshots, from, to)).map((path) => `${root}/${path}`));
    for (const { call, before, after } of data.changes) {
      const changed = [...(await differing(before, after))].filter((path) => writers.has(path));
      const since = changed.length > 0 ? await differing(after, now) : undefined;
      for (const path of changed) if (!since?.has(path)) writers.get(path)?.push(call);
    }
    // Under version 1 rules, only a call's outcome tells what it wrote.
    for (const { call, tree, paths: written } of snapshots.rules.version === 1 ? await writtenByCalls(this.run) : []) {
      const since = await differing(tree, now);
      for (const path of written) if (!since.has(`${root}/${path}`)) writers.get(`${root}/${path}`)?.push(call);
    }
    const hashes = await hashInputs(paths.filter((path) => data.wrote[path]));
    for (const [path, hash] of Object.entries(hashes)) {
      const wrote = data.wrote[path];
      if (wrote?.hash === hash) writers.get(path)?.push(wrote.call);
    }
    return writers;
  }
}
