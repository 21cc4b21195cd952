import { PROGRAM } from "@dogged/errors";
import { clip } from "@dogged/text";
import { z } from "zod";
import type { Approval } from "../contracts/approval.js";
import type { Command } from "../contracts/events.js";
import type { Decision, RunContext } from "../contracts/run-kind.js";
import { checkAgain, notRunAgain, type PassedBefore } from "./approval-checks.js";
import { freshAttempt } from "./fresh-attempt.js";
import { snapshotStep } from "./snapshot-step.js";

/** What a run keeps of the request of a run inside it, to ask a person in that one's place. */
export const innerApprovalSchema = z.object({
  message: z.string(),
  requestedAt: z.number(),
  tree: z.string().optional(),
  base: z.string().optional(),
  earlier: z.string().optional(),
  run: z.string().optional(),
});

/** Add it to the events of a run kind that asks for approvals. */
export const approvalEventSchema = z.discriminatedUnion("type", [
  innerApprovalSchema.omit({ requestedAt: true }).extend({
    type: z.literal("approval.requested"),
    node: z.string(),
    expiresAt: z.number().optional(),
  }),
  z.object({
    type: z.literal("approval.decided"),
    node: z.string(),
    decision: z.enum(["approved", "rejected", "expired", "withdrawn"]),
    comment: z.string().optional(),
  }),
]);
export type ApprovalEvent = z.infer<typeof approvalEventSchema>;

/** Every request of a run, oldest first, as plain JSON. It starts as `[]`. */
export type Approvals = Approval[];

export function isApprovalEvent(event: { readonly type: string }): event is ApprovalEvent {
  return event.type === "approval.requested" || event.type === "approval.decided";
}

/** The node's latest request. */
export function approvalOf(approvals: readonly Approval[], node: string): Approval | undefined {
  return approvals.findLast((approval) => approval.node === node);
}

/** For the `approvals` of the kind's `overview`. */
export function pendingApprovals(approvals: readonly Approval[]): Approval[] {
  return approvals.filter(({ status }) => status === "pending");
}

/** Changes `approvals` in place. A new request withdraws one of the same node that is still pending. */
export function reduceApprovals(approvals: Approvals, event: ApprovalEvent, at: number): Approvals {
  const latest = approvalOf(approvals, event.node);
  if (latest?.status === "pending") {
    const decided = event.type === "approval.decided";
    latest.status = decided ? event.decision : "withdrawn";
    latest.decidedAt = at;
    if (decided && event.comment !== undefined) latest.comment = event.comment;
  }
  if (event.type === "approval.requested") {
    const { type: _type, ...request } = event;
    approvals.push({ ...request, requestedAt: at, status: "pending" });
  }
  return approvals;
}

/**
 * What a node that needs approval should do now. `ask`: record a request, as there is none, or the files are no longer
 * those that it showed. A rejection stands whatever the files have become.
 */
export function approvalStanding(
  approval: Approval | undefined,
  { tree, now }: { readonly tree?: string | undefined; readonly now: number },
): "ask" | "pending" | "approved" | "rejected" | "expired" {
  if (!approval || approval.status === "withdrawn") return "ask";
  const { status, expiresAt = Infinity } = approval;
  if (status === "rejected" || status === "expired") return status;
  if (status === "pending" && now >= expiresAt) return "expired";
  return tree !== undefined && approval.tree !== undefined && tree !== approval.tree ? "ask" : status;
}

export interface ApprovalRequest extends PassedBefore {
  /** The name by which a person answers it. */
  readonly node: string;
  /** Names the step that looks at the files. */
  readonly step: string;
  readonly message: string;
  readonly expiresInMs?: number | undefined;
  /** Fires when the answer is no longer wanted. */
  readonly signal: AbortSignal;
  /** The latest request that counts for this one, from the run's state. */
  latest(): Approval | undefined;
  /** Resolves with `true` at the run's next command, or with `false` once the run has nothing else to do. */
  nextCommand(): Promise<boolean>;
  /** Runs `look` when no writer is halfway through. Default: at once. */
  whenStill?<Value>(look: () => Promise<Value>): Promise<Value>;
}

const LONGEST_MESSAGE = 20_000;

/**
 * Asks a person, and asks again whenever the files are no longer those that were shown, or a check no longer passes on
 * them. The approval that it gives is decided, or else `pending` if the run has nothing left to do but stop.
 * `undefined` once `signal` has fired.
 */
export async function awaitApproval(
  run: Pick<RunContext<unknown, unknown, ApprovalEvent>, "host" | "record" | "step" | "finishedAt" | "state">,
  request: ApprovalRequest,
): Promise<Approval | undefined> {
  const { node, expiresInMs } = request;
  const look = (): Promise<{ tree: string }> => run.step(freshAttempt(run, request.step), snapshotStep, {});
  // One more look when the run has gone idle, so that it stops with a request for the files as they then are.
  for (let idle = false; ; idle = !(await request.nextCommand())) {
    const seen = await (request.whenStill?.(look) ?? look());
    const first = approvalStanding(request.latest(), { tree: seen.tree, now: run.host.clock.now() });
    const isDue = (first === "ask" || first === "approved") && !request.signal.aborted;
    const { tree, failure } = isDue ? await checkAgain(run, request, seen.tree) : { ...seen, failure: undefined };
    if (request.signal.aborted) return undefined;
    const [earlier, now] = [request.latest(), run.host.clock.now()];
    const found = approvalStanding(earlier, { tree, now });
    const standing = found === "approved" && failure ? "ask" : found;
    const wasPending = earlier?.status === "pending";
    if (standing === "expired" && wasPending) run.record({ type: "approval.decided", node, decision: "expired" });
    if (standing === "ask") {
      const hasChanged = earlier?.status === "approved" && earlier.tree !== tree;
      const asked = (hasChanged ? "The files have changed since this was approved. " : "") + request.message;
      const text = [failure ?? [], asked, notRunAgain(request, tree) ?? []].flat().join("\n\n");
      const message = clip(run.host.redact(text), LONGEST_MESSAGE);
      const expiresAt = wasPending ? earlier.expiresAt : expiresInMs && now + expiresInMs;
      run.record({ type: "approval.requested", node, message, tree, expiresAt });
    }
    if (idle || request.latest()?.status !== "pending") return request.latest();
  }
}

/** Withdraws the pending requests of the chosen nodes, in place. */
export function withdrawApprovals(approvals: Approvals, at: number, chosen: (node: string) => boolean): void {
  for (const { node } of pendingApprovals(approvals))
    if (chosen(node)) reduceApprovals(approvals, { type: "approval.decided", node, decision: "withdrawn" }, at);
}

const LONGEST_COMMENT = 10_000;

const commandSchema = z.object({
  node: z.string().optional(),
  comment: z.string().max(LONGEST_COMMENT).optional(),
  /** The tree that the person looked at, where their client knows it. */
  tree: z.string().optional(),
});

/** For `RunKind.command`. `undefined` unless the command is `approve` or `reject`. */
export function decideApproval(
  approvals: readonly Approval[],
  command: Command,
  { runId, now }: { readonly runId: string; readonly now: number },
): Decision<ApprovalEvent> | undefined {
  if (command.type !== "approve" && command.type !== "reject") return undefined;
  const refuse = (code: string, message: string, hint: string = `${PROGRAM} status ${runId}`): Decision<never> => ({
    refused: { code, message, hint },
  });
  const parsed = commandSchema.safeParse(command);
  if (!parsed.success) return refuse("invalid-command", z.prettifyError(parsed.error));
  const { node, comment, tree } = parsed.data;
  const pending = pendingApprovals(approvals);
  const names = pending.map((approval) => approval.node).join(", ");
  const [chosen, rival] = node === undefined ? pending : pending.filter((approval) => approval.node === node);
  if (!chosen) {
    const others = names ? ` Waiting: ${names}.` : "";
    const subject = node === undefined ? "Nothing" : `No node ${JSON.stringify(node)}`;
    return refuse("no-approval-pending", `${subject} in run ${runId} awaits approval.${others}`);
  }
  if (rival) {
    const hint = `${PROGRAM} ${command.type} ${runId} ${chosen.node}`;
    return refuse("ambiguous-approval", `Several nodes await approval: ${names}.`, hint);
  }
  if (now >= (chosen.expiresAt ?? Infinity)) {
    return refuse("approval-expired", `The approval of ${chosen.node} has expired.`, `${PROGRAM} resume ${runId}`);
  }
  if (tree !== undefined && chosen.tree !== undefined && tree !== chosen.tree) {
    return refuse("approval-stale", `The approval of ${chosen.node} is now asked for other files than were shown.`);
  }
  const decision = command.type === "approve" ? "approved" : "rejected";
  return { events: [{ type: "approval.decided", node: chosen.node, decision, comment }], wake: true };
}
