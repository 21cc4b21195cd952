import { hashJson } from "@dogged/checkpoint-store";
import { type AgentChoice, agentAt, pathWithin, type RunContext, redactJson, timerStep } from "@dogged/core";
import { describeProtection } from "@dogged/verifier";
import { z } from "zod";
import type { GoalHost } from "../machine/drive.js";
import type { GoalEvent } from "../machine/events.js";
import { promptParts } from "../machine/prompt.js";
import type { GoalState } from "../machine/state.js";
import { type ChecksInput, checksStep } from "../steps/checks.js";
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
  const { tree, made, baseline } = run.state.data;
  const progressPath = pathWithin(cwd, progressFile);
  return { cwd, readOnly, protection, progressPath, base: baseline?.tree, tree, made: [...made] };
}

export function checksInput(run: GoalRun): ChecksInput {
  const { checks, checkDirectory } = contractOf(run);
  return { site: contextOf(run), checks, directory: checkDirectory };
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
    checks: (ref) => run.step({ ...ref, label: "checks" }, checksStep, checksInput(run)),
    judge: (ref, allowance) => {
      const { claim, baseline, rules } = state();
      return run.step({ ...ref, label: "judge" }, judgeStep, {
        ...agentOf(run),
        allowance,
        site: contextOf(run),
        objective: rules.objective,
        claim: { summary: claim?.summary ?? "", evidence: claim?.evidence },
        checks: claim?.passed?.checks ?? [],
        from: baseline?.tree ?? "",
        to: claim?.passed?.files.after ?? "",
      });
    },
    accept: (ref, { summary, evidence, approval }, { checks, files }) => {
      const contract = JSON.parse(JSON.stringify(contractOf(run)));
      return run.step({ ...ref, label: "receipt" }, receiptStep, {
        contract,
        contractHash: hashJson(contract),
        directory: workDirectory(contract, run.artifacts),
        tree: files.after,
        checkedTree: files.before,
        made: [...state().made],
        claim: { turn: state().turns, summary, evidence },
        checks,
        judge: approval,
        undone: undoneIn(run.state),
        noticed: run.state.noticed.length > 0 ? run.state.noticed : undefined,
      });
    },
    wait: async (ref, until) => (await run.step({ ...ref, label: "waiting" }, timerStep, { until })).elapsed,
  };
}
