import { budgetStop, counted, doOutside, formatDuration, type Outcome, PROGRAM, parseDuration } from "@dogged/core";
import type { Delivery, ForgeDestination } from "../data.js";
import { settingsOf } from "../options.js";
import { answerRound, describeRequests } from "./round.js";
import type { Ending } from "./standing.js";
import { watchStep } from "./watch-step.js";

const DAY_MS = 86_400_000;

const ENDINGS: Readonly<Record<Ending, string>> = {
  green: "green, with nothing asked of it",
  merged: "merged",
  "merged-earlier": "merged, but without the run's last commit, which is still on its branch",
  closed: "closed without a merge",
};

function describeEndings(endings: readonly Ending[]): string {
  const [only] = endings;
  if (only && endings.length === 1) return `The pull request is ${ENDINGS[only]}.`;
  const counts = [...new Set(endings)].map(
    (ending) => `${endings.filter((other) => other === ending).length} ${ENDINGS[ending]}`,
  );
  return `The pull requests are: ${counts.join("; ")}.`;
}

/** Follows the run's pull requests. Gives how they ended, or the outcome with which the run stops for a person. */
export async function followUp(delivery: Delivery, destination: ForgeDestination): Promise<string | Outcome> {
  const { run } = delivery;
  const { maxRounds, maxWait } = settingsOf(run.host);
  const maxWaitMs = (maxWait && parseDuration(maxWait)) || DAY_MS;
  const hint = `${PROGRAM} resume ${run.state.id}`;
  for (;;) {
    const { round, rounds, roundsSeen, waits, branches: all } = delivery.data;
    const branches = all.filter(({ pullRequest }) => pullRequest);
    const asking = branches.find(({ name }) => name === round?.branch);
    if (round && asking) {
      await answerRound(delivery, destination, asking, round);
      continue;
    }
    const input = { destination, branches, maxWaitMs };
    const watched = await doOutside(run, { step: `follow-up-${waits + 1}`, label: "follow-up" }, watchStep, input);
    const over = { waits: waits + 1 };
    if (!("requests" in watched)) {
      delivery.update(over);
      if ("endings" in watched) return describeEndings(watched.endings);
      const message = `It has waited ${formatDuration(maxWaitMs)} for ${watched.waitedFor}.`;
      return { status: "blocked", reason: "max-wait", message, hint };
    }
    const asks = describeRequests(watched.requests);
    const message = `After ${counted(maxRounds, "round")}, the pull request still needs an answer to ${asks}.`;
    const stop =
      rounds - roundsSeen >= maxRounds
        ? ({ status: "blocked", reason: "max-rounds", message, hint } as const)
        : budgetStop(run);
    if (stop) {
      delivery.update(over);
      return stop;
    }
    delivery.update(
      { ...over, rounds: rounds + 1, round: watched.requests, concernsBefore: delivery.data.concerns.length },
      `round ${rounds + 1}: ${asks}`,
    );
  }
}
