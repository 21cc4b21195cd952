import { agentRequestFor, pathWithin, type RunState, type RunWork } from "@dogged/core";
import type { GoalState } from "../machine/state.js";
import { type Contract, contractInForce } from "./contract.js";

/** What a goal was for, and the terms on which another goal would carry it on. */
export function goalWork({ data }: Readonly<RunState<GoalState>>, original: Contract): RunWork {
  const { name, objective, checks, verifier, protection, profile, ...terms } = contractInForce(original, data);
  const { agent } = profile;
  const { strict, judge, judgeAgent, fresh, compactEvery } = terms;
  return {
    title: name ?? objective,
    reason: objective,
    summary: data.claims.at(-1)?.summary || data.answer.replace(/\s*GOAL: complete\s*$/, ""),
    goalTerms: {
      ...{ ...verifier, checks, strict, judge, fresh, compactEvery, systemPrompt: profile.systemPrompt },
      ...agentRequestFor(agent),
      ...(judgeAgent && {
        judgeAgent: judgeAgent.name === agent.name ? undefined : judgeAgent.name,
        judgeModel: judgeAgent.model,
      }),
      protect: protection.asked,
      allowEdit: protection.allowed,
      checkDir: pathWithin(original.cwd, original.checkDirectory) || undefined,
    },
  };
}
