import { type Outcome, PROGRAM, StepFailure, shellWord, shortCommit, workOf } from "@dogged/core";
import type { Delivery, DeliveryData } from "./data.js";
import { followUp } from "./follow-up/follow.js";
import { Stopped } from "./mend.js";
import { madeBranches, publish } from "./publish.js";
import { deliverToBranch } from "./to-branch.js";

/** Where the work is now, and what to do with it. */
function standing({ plan, branches, destination, committed, ownCommits }: DeliveryData): {
  text: string;
  hint?: string | undefined;
} {
  const urls = branches.flatMap(({ pullRequest }) => pullRequest?.url ?? []);
  const branch = branches.find(({ name }) => name === plan.name);
  const isPushed = branches.some(({ pushed }) => pushed.length > 0);
  const sentences = [
    !ownCommits && committed && !branch && "No file changed, so nothing was committed.",
    !ownCommits &&
      branch &&
      `It is ${shortCommit(branch.commit)} on ${branch.name}${committed?.verified ? "" : ", and no check has verified it"}.`,
    isPushed &&
      destination &&
      !destination.forge &&
      `It was pushed to ${destination.remote}, which is on no forge that Dogged knows, so no pull request was opened.`,
  ];
  const next = branch && `git merge ${shellWord(branch.name)}`;
  return {
    text: sentences.filter(Boolean).join(" "),
    hint: urls.length > 0 ? `Review it: ${urls.slice(0, 10).join(" ")}` : next,
  };
}

async function deliver(delivery: Delivery, outcome: Outcome): Promise<Outcome> {
  const { run } = delivery;
  const work = workOf(run.host, run);
  if (!work.branches) await deliverToBranch(delivery, work);
  const { destination, followUp: follows, ownCommits } = delivery.data;
  const made = madeBranches(delivery, work);
  if (destination) for (const branch of made) await publish(delivery, destination, branch);
  const isDone = outcome.status === "succeeded";
  const forge = isDone && follows && made.length > 0 ? destination?.forge : undefined;
  const followed = destination && forge ? await followUp(delivery, { ...destination, forge }) : "";
  if (typeof followed !== "string") return followed;
  const { text, hint } = standing(delivery.data);
  const message = [outcome.message, text, followed].filter(Boolean).join(" ");
  return { ...outcome, message, hint: isDone ? (hint ?? (ownCommits ? outcome.hint : undefined)) : outcome.hint };
}

/** Delivers what the run's kind has done. Of a kind that commits its own work, that is also the part before a stop. */
export async function driveDelivery(delivery: Delivery): Promise<Outcome> {
  const outcome = await delivery.work();
  const { run, data } = delivery;
  const isPartial = data.ownCommits && ["blocked", "budget-limited", "awaiting-approval"].includes(outcome.status);
  if (outcome.status !== "succeeded" && !isPartial) return outcome;
  try {
    return await deliver(delivery, outcome);
  } catch (error) {
    if (error instanceof Stopped) return error.outcome;
    if (!(error instanceof StepFailure)) throw error;
    const kept = delivery.data.branches.length > 0 || data.ownCommits ? "The commits are safe on their branch." : "";
    const message = [isPartial && outcome.message, error.message, kept].filter(Boolean).join("\n");
    const lead = error.hint.endsWith(":") ? error.hint : `${error.hint} Then:`;
    return { status: "blocked", reason: error.code, message, hint: `${lead} ${PROGRAM} resume ${run.state.id}` };
  }
}
