// Runs in Temporal's sandbox, so it may import only types from the rest of the package.
import { ActivityCancellationType, proxyActivities } from "@temporalio/workflow";
import type { Ticket, WorkflowResult } from "./protocol.js";

export interface Activities {
  performCall(ticket: Ticket): Promise<WorkflowResult>;
}

/** A call that has brought down this many workers is given back to the coordinator. */
const MOST_WORKERS = 10;

/** One call. Whatever an agent or a command does is a result, so only the loss of a worker is retried. */
export function doggedCall(ticket: Ticket): Promise<WorkflowResult> {
  const { performCall } = proxyActivities<Activities>({
    heartbeatTimeout: ticket.lostAfterMs,
    // The worker enforces the call's own time limit.
    startToCloseTimeout: "365 days",
    retry: { initialInterval: "1s", backoffCoefficient: 1.5, maximumAttempts: MOST_WORKERS },
    // A call that is stopped still hands in what it has done.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    allowEagerDispatch: false,
  });
  return performCall(ticket);
}
