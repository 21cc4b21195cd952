import { listed, type Outcome, PROGRAM } from "@dogged/core";
import { pathSet } from "@dogged/path-set";
import type { DagRun } from "../run/engine.js";
import { inputsOf } from "../run/frame.js";
import type { NodeTry } from "../run/node-try.js";
import { own } from "../run/state.js";
import { rollbackTargets } from "./history.js";
import { scriptFinder } from "./scripts.js";
import { BEGIN_STEP, beginStep, REUSE_STEP, reuseStep } from "./steps.js";

/** What a rerun does before its first node. Gives an outcome if it must not begin. */
export async function beginRerun(run: DagRun): Promise<Outcome | undefined> {
  const { rerun } = run.input;
  const { id, data, stops } = run.state;
  if (!rerun || data.trees.start) return undefined;
  if (stops === 0) run.record({ type: "rerun.planned", summary: rerun.summary });
  const { files, acceptDrift, history } = rerun;
  if (!files) return undefined;
  const input = { files, acceptDrift: [...acceptDrift], undo: rollbackTargets(history) };
  for (let attempt = 1; ; attempt++) {
    const ref = { step: BEGIN_STEP, attempt };
    const isReplay = run.finishedAt(ref) !== undefined;
    const { start, changed } = await run.step(ref, beginStep, input);
    if (start) return void run.record({ type: "tree.recorded", which: "start", tree: start });
    if (isReplay) continue;
    const message = `Files changed after this rerun was planned, so nothing was run: ${listed(changed)}.`;
    return { status: "failed", reason: "plan-changed", message, hint: `Plan again: ${PROGRAM} rerun ${id}` };
  }
}

/** The files that the run has changed so far, by its rollback and by its nodes. */
function touchedBy({ input, state }: DagRun): string[] {
  const rolledBack = input.rerun?.history.flatMap(({ undo = [] }) => undo) ?? [];
  const written = Object.values(state.data.nodes).flatMap(({ spans = [], origin, restored = [] }) =>
    origin ? restored : spans.flatMap(({ changed }) => changed),
  );
  return [...new Set([...rolledBack, ...written])];
}

/** Records the node's earlier result as its own, if its definition, inputs and files turn out identical. */
export async function reuseAfterAll(attempt: NodeTry): Promise<boolean> {
  const { engine, node, id, record } = attempt;
  const { rerun } = engine.run.input;
  const earlier = own(rerun?.candidates, id);
  const span = earlier?.spans?.at(-1);
  if (!rerun || !earlier || !span || record.status !== "pending" || record.startedAt !== undefined) return false;
  if (earlier.definition !== node.definition || earlier.inputs !== inputsOf(node, attempt.lookup)) return false;
  const declared = node.reads?.map((pattern) => attempt.render(pattern)) ?? ["**"];
  // Nothing is awaited before the node asks for its turn, or a later one would go first and change its files.
  const check = async (): Promise<boolean> => {
    const reads = [...declared, ...(await scriptFinder(engine.run.state.root))(node)];
    const work = { before: span.before, after: span.after, changed: [...span.changed] };
    const [changed, writable] = [new Set(span.changed), pathSet(attempt.writes ?? [])];
    const touched = touchedBy(engine.run).filter((path) => changed.has(path) || writable.has(path));
    const { reused, restored, after } = await attempt.step(reuseStep, { ...work, reads, touched }, REUSE_STEP);
    if (reused) engine.run.record({ type: "node.reused", node: id, record: { ...earlier, restored }, tree: after });
    return reused;
  };
  return engine.admitted({ use: span.changed.length > 0 ? "exclusive" : "read", slot: true }, attempt.rank, check);
}
