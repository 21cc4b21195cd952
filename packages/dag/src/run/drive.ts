import {
  budgetStop,
  clip,
  freshAttempt,
  listed,
  type NodeResult,
  type Outcome,
  PROGRAM,
  START_STEP,
  snapshotStep,
  topRunId,
} from "@dogged/core";
import { beginRerun } from "../rerun/hooks.js";
import { approvalsIn } from "./answers.js";
import { Batches } from "./batches.js";
import { type DagRun, Engine } from "./engine.js";
import { topFrame } from "./frame.js";
import { runPass } from "./pass.js";
import { warnOfDrift } from "./resume.js";
import { headline } from "./view.js";

function outcomeOf(result: NodeResult, run: DagRun): Outcome {
  const { state } = run;
  const id = topRunId(state.id);
  const counts = headline(state.data);
  if (result.status === "succeeded") return { status: "succeeded", message: `${counts}.` };
  if (result.status === "failed") {
    const hint = `See why: ${PROGRAM} report ${id}. After a fix by hand: ${PROGRAM} rerun ${id}. To try the failed nodes again: ${PROGRAM} resume ${id}`;
    const message = `${counts}. ${clip(result.message.split("\n", 1)[0] ?? "", 500)}`;
    return { status: "failed", reason: "node-failed", message, hint };
  }
  // By now the calls that were in flight have been counted too.
  if (result.outcome.status === "budget-limited") return budgetStop(run) ?? result.outcome;
  const waiting = approvalsIn(state.data).map(({ node }) => node);
  if (result.outcome.status !== "awaiting-approval" || waiting.length < 2) return result.outcome;
  return { ...result.outcome, message: `Awaiting approval: ${listed(waiting)}.` };
}

export async function drive(run: DagRun): Promise<Outcome> {
  const { input, state, artifacts } = run;
  const touchesFiles = input.graph.nodes.some(({ workspace }) => workspace !== "none");
  const recordTree = async (which: "start" | "end"): Promise<void> => {
    if (!touchesFiles) return;
    const { tree } = await run.step(freshAttempt(run, which === "start" ? START_STEP : "~end"), snapshotStep, {});
    run.record({ type: "tree.recorded", which, tree });
  };
  const refusal = await (state.data.trees.start ? warnOfDrift(run).then(() => undefined) : beginRerun(run));
  if (refusal) return refusal;
  if (!state.data.trees.start) await recordTree("start");
  const batches = new Batches();
  const engine: Engine = new Engine(run, (frame) => runPass(engine, batches, frame));
  const { result } = await engine.during(() => engine.runPass(topFrame(input, { id: state.id, artifacts })));
  await recordTree("end");
  if (result.status === "succeeded" && result.output !== undefined)
    run.record({ type: "output.recorded", output: result.output });
  return outcomeOf(result, run);
}
