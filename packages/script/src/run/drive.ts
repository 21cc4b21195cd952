import { basename } from "node:path";
import {
  budgetStop,
  clip,
  type Outcome,
  pendingApprovals,
  START_STEP,
  snapshotStep,
  topRunId,
  totalTokens,
} from "@dogged/core";
import { hasCode, isDoggedError, messageOf, PROGRAM } from "@dogged/errors";
import { unlessAborted } from "@dogged/system";
import { reportDrift } from "../replay/drift.js";
import { Replayer } from "../replay/replayer.js";
import { Writers } from "../replay/writers.js";
import { containScripts } from "../script/contain.js";
import { loadScript, locate, type Sources } from "../script/load.js";
import { inScope, type Scope } from "../script/scope.js";
import { recordVersion } from "../script/versions.js";
import type { Script } from "../types.js";
import { createContext } from "./context.js";
import { openQuestions } from "./mailbox.js";
import { ScriptNotes } from "./notes.js";
import { Pass } from "./pass.js";
import type { ScriptRun } from "./state.js";

const LONGEST_MESSAGE = 4000;

function explain(run: ScriptRun, sources: Sources, error: unknown): string {
  const message = clip(run.host.redact(messageOf(error)), LONGEST_MESSAGE);
  if (hasCode(error, "invalid-script")) return message;
  const place = locate(error instanceof Error ? error.stack : undefined, sources.keys());
  return `${place ?? basename(run.input.file)}: ${message}`;
}

function scriptFailure(run: ScriptRun, sources: Sources, error: unknown): Outcome {
  const resume = `${PROGRAM} resume ${topRunId(run.state.id)}`;
  return {
    status: "failed",
    reason: isDoggedError(error) ? error.code : "script-error",
    message: explain(run, sources, error),
    hint: isDoggedError(error) ? `${error.hint} Then: ${resume}` : `Mend the script or the cause, then: ${resume}`,
  };
}

/** What the headline must not hide, whatever the outcome. */
function remarks({ state }: ScriptRun, unfinished: number): string[] {
  const { data, limits, usage } = state;
  const failed = Object.keys(data.failures).length;
  const overTokens = totalTokens(usage) - (limits.maxTokens ?? Infinity);
  const overCost = (usage.cost ?? 0) - (limits.maxCost ?? Infinity);
  const calls = (count: number): string => (count === 1 ? "1 call" : `${count} calls`);
  return [
    failed > 0 && `${calls(failed)} failed.`,
    unfinished > 0 && `${calls(unfinished)} had not finished when the script returned.`,
    overTokens > 0 && `Calls in flight overshot the budget by ${overTokens} tokens.`,
    overCost > 0 &&
      `Calls in flight overshot the budget by $${overCost.toFixed(4)}${usage.estimated ? " (estimated)" : ""}.`,
  ].filter((remark) => remark !== false);
}

/** Takes back what people are asked but the script no longer wants to know. */
function withdraw(run: ScriptRun, isWanted: (id: string) => boolean): void {
  const { approvals, mailbox } = run.state.data;
  for (const { node } of pendingApprovals(approvals)) {
    if (!isWanted(node)) run.record({ type: "approval.decided", node, decision: "withdrawn" });
  }
  for (const { id } of openQuestions(mailbox)) if (!isWanted(id)) run.record({ type: "mail.closed", id });
}

/** Runs the script from its top. It returns on a pause or a cancel whatever the script is doing. */
export async function drive(run: ScriptRun): Promise<Outcome> {
  const writers = new Writers(run, run.host.clock.now());
  const sources: Sources = new Map();
  const loading = new AbortController();
  let onUncaught = (error: unknown): void => loading.abort(error);
  const root: Scope = { branch: { path: "", last: "" }, retries: [], onUncaught: (error) => onUncaught(error) };
  containScripts();
  let script: Script;
  try {
    const loaded = inScope(root, () => loadScript(run.input.file, sources));
    script = await unlessAborted(unlessAborted(loaded, loading.signal), run.signal);
  } catch (error) {
    run.signal.throwIfAborted();
    return scriptFailure(run, sources, error);
  }
  if (run.state.data.versions.length === 0) await run.step({ step: START_STEP, attempt: 1 }, snapshotStep, {});
  await recordVersion(run, sources);
  await reportDrift(run, writers);

  const pass = new Pass(run);
  const notes = new ScriptNotes(pass.run);
  const failScript = (error: unknown): void => pass.stop(scriptFailure(run, sources, error), "asked");
  onUncaught = (error): void => {
    if (pass.signal.aborted) run.host.warn(`After its end, the script threw: ${explain(run, sources, error)}`);
    else failScript(error);
  };
  if (loading.signal.aborted) failScript(loading.signal.reason);
  const saveVars = (): void => {
    try {
      notes.saveVars();
    } catch (error) {
      if (hasCode(error, "not-json", "too-large")) failScript(error);
      else pass.fail(error);
    }
  };
  pass.signal.addEventListener("abort", () => inScope(undefined, saveVars), { once: true });
  const replayer = new Replayer(pass, writers, saveVars);
  const ctx = createContext({
    pass,
    replayer,
    notes,
    root,
    saveVars,
    explain: (error) => explain(run, sources, error),
  });
  let unfinished = 0;
  const succeed = (result: unknown): void => {
    if (pass.signal.aborted) return;
    // A result from an earlier version of the script must not pass for this one's.
    if (result !== undefined || !notes.hasResult) notes.setResult(result);
    saveVars();
    unfinished = pass.unfinished;
    if (!pass.signal.aborted) pass.stop({ status: "succeeded" }, "none");
  };
  inScope(root, async () => script(ctx))
    .then(succeed)
    .catch(failScript);

  const ending = await pass.done;
  if ("error" in ending) throw ending.error;
  // By now the calls that were in flight have been counted too.
  const outcome = (ending.outcome.status === "budget-limited" && budgetStop(run)) || ending.outcome;
  const waitsForPerson = outcome.status === "awaiting-approval" || outcome.reason === "awaiting-reply";
  if (waitsForPerson) withdraw(run, (id) => pass.asked.has(id));
  if (outcome.status === "succeeded") withdraw(run, () => false);
  const remarked = remarks(run, outcome.status === "succeeded" ? unfinished : 0).join(" ");
  const said = [outcome.message ?? [], remarked || []].flat();
  return said.length > 0 ? { ...outcome, message: said.join("\n") } : outcome;
}
