import { clip, listed, type NodeFailure, type NodeResult, type Outcome, timerStep } from "@dogged/core";
import { isDoggedError, messageOf } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { lackingEvidence } from "../compile/requirements.js";
import { isTrue } from "../expression/values.js";
import type { GraphNode } from "../graph.js";
import { reuseAfterAll } from "../rerun/hooks.js";
import { awaitsAnswer } from "./answers.js";
import type { Batches } from "./batches.js";
import type { Engine } from "./engine.js";
import { toReopen } from "./fold.js";
import { type Frame, idIn, inputsOf } from "./frame.js";
import { NodeTry } from "./node-try.js";
import { type DagEventOf, isSettled, PAUSED } from "./state.js";

/** In characters of JSON. A journal's record holds 16 MB. */
const LARGEST_OUTPUT = 4 * 1024 * 1024;

export function failureFrom(error: unknown): NodeFailure {
  const { code = "internal-error", hint } = isDoggedError(error) ? error : {};
  return { status: "failed", reason: code, message: messageOf(error), hint, permanent: true };
}

/** `result` as a failure, with all else that it tells. */
function failing(result: NodeResult, reason: string, message: string, more?: Partial<NodeFailure>): NodeFailure {
  return { ...result, ...more, status: "failed", reason, message };
}

/** For a kind that has no guard of its own. A reader is blamed only if nothing that may write ran beside it. */
function judgeReader(result: NodeResult, { engine, record, id }: NodeTry): NodeResult {
  if (result.status !== "succeeded") return result;
  const changed = listed(result.changed ?? []);
  const hadCompany = Object.values(engine.data.nodes).some(
    ({ holds, endedAt = Infinity }) => holds === "shared" && endedAt >= (record.startedAt ?? 0),
  );
  if (hadCompany) {
    engine.run.host.warn(`${id} may only read, and these files changed while it ran: ${changed}.`);
    return { ...result, changed: [] };
  }
  const message = `It may only read, but changed ${changed}. The changes were left in place.`;
  return failing(result, "outside-writes", message, { hint: "Give it `writes`, and a role that may write." });
}

/** A change outside `writes` stays in the workspace, where a further try would take it for given and pass. */
function judgeChanges(given: NodeResult, attempt: NodeTry): NodeResult {
  const { use } = attempt.resources;
  if (!given.changed?.length || use === "none") return given;
  const result = use === "read" ? judgeReader(given, attempt) : given;
  if (result.status !== "failed") return result;
  const allowed = pathSet(use === "read" ? [] : (attempt.writes ?? ["**"]));
  const outside = result.changed?.filter((path) => !allowed.has(path)) ?? [];
  if (outside.length === 0) return result;
  const also = result.reason === "outside-writes" ? "" : `\nIt also changed, outside its writes: ${listed(outside)}.`;
  return { ...result, message: result.message + also, permanent: true, details: { ...result.details, strayed: true } };
}

function judge(given: NodeResult, attempt: NodeTry): NodeResult {
  const { node } = attempt;
  const result = judgeChanges(given, attempt);
  if (result.output === undefined && !node.strict) return result;
  const json = JSON.stringify(result.output ?? null);
  if (json.length > LARGEST_OUTPUT) {
    const message = `Its output has ${json.length} characters; the limit is ${LARGEST_OUTPUT}.`;
    const hint = "Write large results to files.";
    return failing(result, "output-too-large", message, { output: undefined, hint, permanent: true });
  }
  // A copy, so that later nodes see what they would see after a resume.
  const output: unknown = JSON.parse(json);
  const lacking = node.strict && result.status === "succeeded" ? lackingEvidence(attempt.specs, output) : [];
  if (lacking.length === 0) return { ...result, output };
  return failing(result, "missing-evidence", `No evidence was given for ${listed(lacking)}.`, { output });
}

/** Waits out the delay before a retry, to the same time however often it is paused. */
async function waitToRetry(attempt: NodeTry, delayMs: number): Promise<void> {
  const { run, signal } = attempt;
  const step = attempt.stepName("delay");
  const until = (attempt.record.endedAt ?? 0) + delayMs;
  let elapsed = false;
  for (let number = 1; !elapsed && !signal.aborted; number++) {
    ({ elapsed } = await run.step({ step, attempt: number, signal }, timerStep, { until, atMostMs: delayMs }));
  }
}

/** `undefined` if its condition is false, or it was cancelled before it began. */
async function perform(attempt: NodeTry, batches: Batches): Promise<NodeResult | undefined> {
  const { engine, node, frame, id } = attempt;
  if (node.if && attempt.record.startedAt === undefined && !isTrue(attempt.evaluate(node.if))) return undefined;
  if (engine.run.input.rerun && (await reuseAfterAll(attempt))) return undefined;
  const work = async (): Promise<NodeResult | undefined> => {
    if (isSettled(attempt.record.status)) return undefined;
    attempt.start();
    return attempt.kind.run(node.spec, attempt);
  };
  if (node.passive) return work();
  const admitted = async (): Promise<NodeResult | undefined> => {
    const shared = node.batch === undefined ? undefined : await batches.join(attempt);
    return shared ?? engine.admitted(attempt.resources, attempt.rank, work, id);
  };
  return frame.slot ? engine.inSlot(frame.slot, admitted) : admitted();
}

type Ending = Omit<DagEventOf<"node.stopped">, "type" | "node">;

function endingOf({ engine, node, record }: NodeTry, result: NodeResult | undefined): Ending {
  if (!result) return { status: "skipped", reason: "condition" };
  if (result.status === "succeeded") return { status: "succeeded" };
  if (result.status === "waiting") {
    const { status, reason, message, hint } = result.outcome;
    if (status === "paused") return { status: "pending" };
    // The run's own reason names the budget.
    if (status === "budget-limited") return { status: "pending", reason: "budget", message, hint };
    return { status: status === "awaiting-approval" ? status : "blocked", reason, message, hint };
  }
  const { reason, hint, permanent, details } = result;
  const isLast = permanent || (record.retries ?? 0) >= (node.retry?.times ?? 0);
  return {
    status: "failed",
    reason,
    message: clip(engine.run.host.redact(result.message), 20_000),
    hint,
    allowed: isLast ? node.allowFailure : undefined,
    passes: result.passes?.slice(),
    details: permanent ? { ...details, permanent } : details,
  };
}

function recordStop(attempt: NodeTry, result: NodeResult | undefined): void {
  const { engine, node, id } = attempt;
  const waits = result?.status === "waiting";
  if (waits && attempt.record.startedAt === undefined) return;
  const { output, before, after, details, changed } = result ?? {};
  const facts = { type: "node.stopped", node: id, output, before, after, details, changed: changed?.slice() } as const;
  const known = waits ? {} : { definition: node.definition, inputs: node.uses && inputsOf(node, attempt.lookup) };
  // Not a spread, after which each added field would make a new hidden class.
  engine.run.record(Object.assign(facts, known, endingOf(attempt, result)));
}

/** Holds nothing while the node's child waits for a person. Gives an outcome if the run has nothing else left to do. */
async function waitForAnswer(attempt: NodeTry): Promise<Outcome | undefined> {
  let commanded = true;
  while (commanded && awaitsAnswer(attempt.record)) commanded = await attempt.nextCommand();
  const { status, reason, message, hint } = attempt.record;
  return status === "blocked" || status === "awaiting-approval" ? { status, reason, message, hint } : undefined;
}

/** Takes a node through its tries, from wherever it stands. Gives an outcome if it cannot be settled before a resume. */
export async function runNode(
  engine: Engine,
  batches: Batches,
  node: GraphNode,
  frame: Frame,
): Promise<Outcome | undefined> {
  const { run } = engine;
  const id = idIn(frame, node.id);
  // A run that was set going by one answer leaves the other children waiting. A plain resume drives them all.
  for (let mayWait = engine.data.woken; ; mayWait = true) {
    const attempt = new NodeTry(engine, node, frame, id);
    const unanswered = mayWait && awaitsAnswer(attempt.record) && (await waitForAnswer(attempt));
    if (unanswered) return unanswered;
    const { status, retries = 0, details, passes = [] } = attempt.record;
    const mayRetry = status === "failed" && !details?.permanent && retries < (node.retry?.times ?? 0);
    if (isSettled(status) && !mayRetry) return undefined;
    if (run.signal.aborted) return PAUSED;
    let result: NodeResult | undefined;
    try {
      if (mayRetry) {
        const delayMs = node.retry?.delayMs;
        if (delayMs) await engine.working(() => waitToRetry(attempt, delayMs));
        const inside = passes.length > 0 ? toReopen(engine.data, passes, "retry") : [];
        run.record({ type: "nodes.reopened", nodes: [id, ...inside], retry: id });
        continue;
      }
      const given = await perform(attempt, batches);
      result = given && judge(given, attempt);
    } catch (error) {
      if (run.signal.aborted && mayRetry) return PAUSED;
      result = run.signal.aborted ? { status: "waiting", outcome: PAUSED } : failureFrom(error);
    } finally {
      engine.cancellable.delete(attempt);
    }
    engine.giveUp(id);
    const cancelled = isSettled(attempt.record.status);
    if (result?.changed?.length || !cancelled) recordStop(attempt, result);
    if (result?.status === "waiting" && !cancelled && !awaitsAnswer(attempt.record)) return result.outcome;
  }
}
