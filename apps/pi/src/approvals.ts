import { approvalsOf, clip, concernLines, type PendingApproval, plainText, type RunView } from "@dogged/sdk";
import type { PiUi } from "./pi.js";

export type Decision = "approve" | "reject";

const CHOICES = new Map<string, Decision | undefined>([
  // First, so that an Enter that was meant for the editor decides nothing.
  ["Decide later", undefined],
  ["Approve", "approve"],
  ["Reject", "reject"],
]);

export interface DialogOptions {
  readonly ui: PiUi;
  /** Closes all dialogs. */
  readonly signal: AbortSignal;
  decide(decision: Decision, run: RunView, approval: PendingApproval): Promise<void>;
  onError(error: unknown): void;
}

/** Puts requests for approval to the user, one dialog at a time. */
export class ApprovalDialogs {
  private readonly options: DialogOptions;
  private readonly asked = new Map<string, AbortController>();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(options: DialogOptions) {
    this.options = options;
  }

  /** Asks once about each new request, and closes the dialog of one that was settled elsewhere. */
  show(runs: readonly RunView[]): void {
    const pending = new Set<string>();
    for (const run of runs) {
      for (const approval of approvalsOf(run)) {
        const key = JSON.stringify([run.id, approval.node, approval.requestedAt]);
        pending.add(key);
        if (this.asked.has(key)) continue;
        const settled = new AbortController();
        this.asked.set(key, settled);
        this.ask(run, approval, settled.signal).catch(this.options.onError);
      }
    }
    for (const [key, settled] of this.asked) {
      if (pending.has(key)) continue;
      settled.abort();
      this.asked.delete(key);
    }
  }

  /** Whether the user lets the model approve. */
  async permits(what: string, signal: AbortSignal): Promise<boolean> {
    return (await this.select(`The model wants to approve ${what}.`, ["Refuse", "Allow"], signal)) === "Allow";
  }

  private async ask(run: RunView, approval: PendingApproval, settled: AbortSignal): Promise<void> {
    const concerns = concernLines(run.concerns, 3).map((line) => `\n! ${line}`);
    const title = `Dogged run ${run.id}, node ${approval.node}: ${approval.message}${concerns.join("")}`;
    const decision = CHOICES.get((await this.select(title, [...CHOICES.keys()], settled)) ?? "");
    if (decision) await this.options.decide(decision, run, approval);
  }

  private select(title: string, choices: string[], dismissed: AbortSignal): Promise<string | undefined> {
    const signal = AbortSignal.any([dismissed, this.options.signal]);
    const open = async (): Promise<string | undefined> =>
      signal.aborted ? undefined : this.options.ui.select(clip(plainText(title), 2000), choices, { signal });
    const answer = this.latest.then(open, open);
    this.latest = answer;
    return answer;
  }
}
