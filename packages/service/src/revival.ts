// Whether to revive a run, as a pure decision.
import { formatDuration, listed, type Outcome } from "@dogged/core";
import { PROGRAM } from "@dogged/errors";

/** What is known of a run that seemed to have no runner. */
export interface Death {
  readonly id: string;
  readonly status: string;
  /** A person has asked it to pause or to end. */
  readonly isStopping: boolean;
  /** If SIGTERM has paused it: whether the machine has restarted since, which shows that it was shutting down. */
  readonly terminated?: "before-restart" | "in-this-boot" | undefined;
  readonly asksPerson: boolean;
  readonly updatedAt: number;
  /** When it would have gone on by itself, if all its steps were waiting. */
  readonly wakeAt?: number | undefined;
  /** When it was revived, since a person last started or resumed it. */
  readonly revivals: readonly number[];
  /** When it last began a step that it had never begun before. */
  readonly progressedAt: number;
  /** The variables that it reads, and that the service lacks. */
  readonly missing: readonly string[];
}

export type Revival =
  | { readonly action: "resume" | "none" | "leave" }
  | { readonly action: "wait"; readonly until: number }
  /** `stop` puts that in its journal. `report` only tells of it. */
  | ({ readonly action: "stop" | "report" } & Omit<Outcome, "status">);

const MOST_WITHOUT_PROGRESS = 5;
const MOST_IN_A_DAY = 20;
/** A machine that is still up so long after a SIGTERM was not shutting down. */
const LONGEST_SHUTDOWN_MS = 120_000;
const DAY_MS = 86_400_000;

/** `supply` says how to give the service a variable. */
export function decideRevival(death: Death, now: number, terms: { withinMs: number; supply: string }): Revival {
  const { id, status, updatedAt, wakeAt = 0, revivals, missing, terminated } = death;
  const hint = `${PROGRAM} resume ${id}`;
  if (status === "running" || status === "waiting") return { action: "none" };
  const shutDownBy = updatedAt + LONGEST_SHUTDOWN_MS;
  if (terminated === "in-this-boot" && now < shutDownBy) return { action: "wait", until: shutDownBy };
  if (terminated !== "before-restart" && (status !== "interrupted" || death.isStopping)) return { action: "leave" };
  if (death.asksPerson && wakeAt > now) return { action: "wait", until: wakeAt };
  const age = now - Math.max(updatedAt, wakeAt);
  if (age > terms.withinMs) {
    const message = `Its runner died, and it has stood still for ${formatDuration(age)}, which is too long to revive it.`;
    return { action: "report", reason: "runner-died", message, hint };
  }
  // A run may wait for a week, on a machine that is switched off each night.
  const today = revivals.filter((at) => at > now - DAY_MS);
  const inVain = today.filter((at) => at > death.progressedAt);
  if (inVain.length >= MOST_WITHOUT_PROGRESS || today.length >= MOST_IN_A_DAY) {
    const message = `Its runner keeps dying, so the service has given it up after ${today.length} revivals.`;
    return { action: "stop", reason: "keeps-dying", message, hint: `See \`${PROGRAM} logs ${id}\`, then: ${hint}` };
  }
  if (missing.length === 0) return { action: "resume" };
  const message = `Its runner died, and it reads ${listed(missing)}, which the service does not have. ${terms.supply}`;
  return { action: "stop", reason: "missing-variable", message, hint: `From a shell that has it: ${hint}` };
}
