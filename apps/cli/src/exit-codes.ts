import type { RunStatus } from "@dogged/sdk";

export const EXIT_CODES: Readonly<Record<RunStatus, number>> = {
  succeeded: 0,
  failed: 1,
  cancelled: 1,
  superseded: 1,
  paused: 3,
  blocked: 3,
  "awaiting-approval": 3,
  "budget-limited": 3,
  interrupted: 3,
  // Only a wait that timed out sees these. The code is that of timeout(1).
  running: 124,
  waiting: 124,
};

const REFUSALS =
  /^(run-(busy|ended|taken-over)|workspace-busy|lease-busy|recovery-lease-held|request-id-conflict|not-for-workers|nothing-to-.*)$/;
const BLOCKED_PLANS =
  /^(workspace-drift|snapshot-missing|parent-facts-invalid|reset-too-narrow|consent-required|plan-changed)$/;
const FAILURES =
  /^(journal-.*|log-.*|blob-.*|git-.*|temporal-.*|lease-.*|newer-format|workspace-io|path-blocked|(runner|notification)-failed|(system|internal)-error)$/;

/** 4 for a refusal, 1 for a failure of the machine or of Dogged, and 2 for bad input. */
export function exitCodeOfError(code: string): number {
  if (REFUSALS.test(code) || BLOCKED_PLANS.test(code)) return 4;
  return FAILURES.test(code) ? 1 : 2;
}
