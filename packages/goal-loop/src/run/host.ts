import { hashJson } from "@dogged/checkpoint-store";
import { type AgentChoice, agentAt, pathWithin, type RunContext, redactJson, timerStep } from "@dogged/core";
import { describeProtection } from "@dogged/verifier";
import { z } from "zod";
import type { GoalHost } from "../machine/drive.js";
import type { GoalEvent } from "../machine/events.js";
import { promptParts } from "../machine/prompt.js";
import type { GoalState } from "../machine/state.js";
import { type ChecksInput, checksStep } from "../steps/checks.js";
import { compactStep } from "../steps/compact.js";
import { adoptWorkStep, earlierWorkStep } from "../steps/earlier-work.js";
import type { GoalContext } from "../steps/goal-files.js";
import { judgeStep } from "../steps/judge.js";
import { receiptStep } from "../steps/receipt.js";
import { turnStep } from "../steps/turn.js";
import { type Contract, contractInForce } from "./contract.js";
import { countersOf, undoneIn } from "./view.js";

export type GoalRun = RunContext<Contract, GoalState, GoalEvent>;

export function contractOf(run: GoalRun): Contract {
  return contractInForce(run.input, run.state.data);
}

/** The directory whose content is the goal's work. */
export function workDirectory(contract: Contract, artifacts: string): string {
  return contract.readOnly ? artifacts : contract.cwd;
}

function contextOf(run: GoalRun): GoalContext {
  const { cwd, readOnly, protection, progressFile } = contractOf(run);
  const { tree, made, baseline, adoptedFrom } = run.state.data;
  const progressPath = pathWithin(cwd, progressFile);
  return { cwd, readOnly, protection, progressPath, base: adoptedFrom ?? baseline?.tree, tree, made: [...made] };
}

/** Without a baseline, the checks are only run. The tests of the start are read back from the step that ran them. */
export async function checksInput(run: GoalRun): Promise<ChecksInput> {
  const { checks, checkDirectory, verifier: options, readOnly, protection } = contractOf(run);
  const { baseline, adoptedFrom, failedOn, rules } = run.state.data;
  const input = { site: contextOf(run), checks, directory: checkDirectory, options };
  if (!baseline && rules.ifFailing) return { ...input, rounds: options?.passes };
  if (!baseline || readOnly) return input;
  const ref = { step: "checks-0", attempt: baseline.attempt ?? 1 };
  const start = run.finishedAt(ref) === undefined ? undefined : await run.step(ref, checksStep, input);
  const first = start?.baseline ?? { tree: baseline.tree, checks: [] };
  // The first checks ran with the adopted work in the files, so the verifier runs them without it, in a copy.
  const known = adoptedFrom ? { ...first, tree: adoptedFrom, checks: [] } : first;
  const against = { baseline: known, protection, failedOn: failedOn?.slice(), notes: input.site.progressPath };
  return { ...input, against };
}

function agentOf(run: GoalRun): { agent: AgentChoice; hasFallback: boolean } {
  const { profile } = contractOf(run);
  const { data } = run.state;
  return { agent: agentAt(data, profile), hasFallback: data.agent < profile.fallbacks.length };
}

/** What `get_goal` answers. */
function goalForWorker(run: GoalRun): Record<string, unknown> {
  const { name, objective, checks, checkDirectory, readOnly, judge, limits, protection, profile } = contractOf(run);
  const { data } = run.state;
  const terms = { name, objective, checks, checkDirectory, readOnly, judge, limits, agent: profile.agent.name };
  const goal = {
    contract: { ...terms, protected: describeProtection(protection), artifacts: run.artifacts },
    counters: countersOf(data),
    lastError: data.lastFailure,
    verificationAttempts: data.claims,
  };
  return z.record(z.string(), z.unknown()).parse(redactJson(goal, run.host.redact));
}

/** Carries out the state machine's actions as durable steps. */
export function durableHost(run: GoalRun): GoalHost {
  const state = (): GoalState => run.state.data;
  return {
    state,
    signal: run.signal,
    record: (event) => run.record(event),
    allowance: () => run.allowance(),
    turn: async (ref, allowance) => {
      const contract = contractOf(run);
      const { agent, hasFallback } = agentOf(run);
      const can = run.host.registry.driver(agent.driver).capabilities;
      const prompt = promptParts(state(), {
        checkDirectory: contract.checkDirectory,
        artifacts: run.artifacts,
        progressFile: contract.progressFile,
        protectedPaths: contract.readOnly ? undefined : describeProtection(contract.protection),
        specs: contract.specs?.map(({ path }) => path),
        requireNewTest: contract.verifier?.requireNewTest,
        allowFailing: contract.verifier?.allowFailing,
        tools: can.mcp,
      });
      const { changed: _changed, ...result } = await run.step({ ...ref, label: `turn ${state().turns}` }, turnStep, {
        agent,
        hasFallback,
        allowance,
        site: contextOf(run),
        prompt,
        progressFile: contract.progressFile,
        systemPrompt: contract.profile.systemPrompt,
        maxTurns: can.modelTurns ? contract.profile.maxTurns : undefined,
        conversation: state().conversation,
        enforcesReadOnly: contract.readOnly && can.readOnly && can.mcp,
        goal: can.mcp ? goalForWorker(run) : undefined,
      });
      return result;
    },
    compact: (ref, allowance) => {
      const { conversation, wantsSummary } = state();
      const worker = agentOf(run);
      const { compaction = false } = run.host.registry.driver(worker.agent.driver).capabilities;
      return run.step({ ...ref, label: "compaction" }, compactStep, {
        ...{ ...worker, allowance, conversation, site: contextOf(run) },
        systemPrompt: contractOf(run).profile.systemPrompt,
        own: compaction && !wantsSummary,
      });
    },
    checks: async (ref) => {
      const input = { ...(await checksInput(run)), isClaim: state().claim !== undefined };
      const { baseline: _baseline, ...verification } = await run.step({ ...ref, label: "checks" }, checksStep, input);
      return verification;
    },
    restoreWork: async () => {
      const { follows, cwd: directory } = contractOf(run);
      if (follows?.work) {
        const files = await run.step({ step: "adopt-work", attempt: 1 }, adoptWorkStep, { directory, ...follows.work });
        return { files, adopted: true };
      }
      const { before: from = "", after: to = "", claimed } = run.input.earlierWork ?? {};
      const input = { directory: run.input.cwd, from, to, isWork: true };
      return { files: await run.step({ step: "restore-work", attempt: 1 }, earlierWorkStep, input), claimed };
    },
    judge: (ref, allowance) => {
      const { claim, baseline, adoptedFrom, rules } = state();
      const { judgeAgent, specs } = contractOf(run);
      return run.step({ ...ref, label: "judge" }, judgeStep, {
        ...(judgeAgent ? { agent: judgeAgent } : agentOf(run)),
        specs,
        concerns: claim?.passed?.verdict?.concerns,
        allowance,
        site: contextOf(run),
        objective: rules.objective,
        claim: { summary: claim?.summary ?? "", evidence: claim?.evidence },
        checks: claim?.passed?.checks ?? [],
        from: adoptedFrom ?? baseline?.tree ?? "",
        to: claim?.passed?.files.after ?? "",
      });
    },
    accept: (ref, { summary, evidence, approval, held }, { checks, files, verdict }) => {
      const { verifier, ...terms } = contractOf(run);
      const protection = { ...terms.protection, hiddenScripts: undefined, scriptNames: undefined };
      const hashed = verifier && { ...verifier, hiddenChecks: verifier.hiddenChecks?.map((check) => hashJson(check)) };
      const contract = JSON.parse(JSON.stringify({ ...terms, verifier: hashed, protection }));
      const { concerns = [], fixedTests, newTests, passes, probes } = verdict ?? {};
      return run.step({ ...ref, label: "receipt" }, receiptStep, {
        contract,
        contractHash: hashJson(contract),
        directory: workDirectory(contract, run.artifacts),
        tree: files.after,
        checkedTree: files.before,
        made: [...state().made],
        claim: { turn: state().turns, summary, evidence },
        checks,
        ...{ concerns, fixedTests, newTests, passes, probes },
        approved: concerns.length > 0 ? held?.approved : undefined,
        judge: approval,
        undone: undoneIn(run.state),
        noticed: run.state.noticed.length > 0 ? run.state.noticed : undefined,
      });
    },
    wait: async (ref, until, atMostMs) =>
      (await run.step({ ...ref, label: "waiting" }, timerStep, { until, atMostMs })).elapsed,
  };
}
