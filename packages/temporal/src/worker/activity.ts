import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type Activity, addUsage, createRedactor, NO_USAGE, oneLine, plainText } from "@dogged/core";
import { DoggedError, hasCode, messageOf } from "@dogged/errors";
import { ApplicationFailure, CancelledFailure, Context } from "@temporalio/activity";
import { withoutCredentials } from "../git-remote.js";
import { jobRef, resultRef } from "../names.js";
import {
  FORMAT,
  type Heartbeat,
  heartbeatSchema,
  RESULT_REFUSED,
  type Ticket,
  ticketSchema,
  type WorkflowResult,
} from "../protocol.js";
import { retryInOutage } from "../waiting.js";
import type { WorkerContext } from "./context.js";
import { clearJob, JOBS } from "./directory.js";
import { perform } from "./perform.js";
import type { RunStore } from "./run-stores.js";

/** Cancels arrive in the answer to a heartbeat, so there are more of them than liveness needs. */
const BEATS_PER_TIMEOUT = 10;
const MOST_KNOWN = 8;

/** `doing` and `usage` are what the next heartbeat will say. */
interface CallStatus extends Heartbeat {
  /** The call has run, and only its result is still to be published. */
  isDone: boolean;
}

function updateStatus(status: CallStatus, activity: Activity): void {
  if (activity.type === "usage") status.usage = addUsage(status.usage, activity.usage);
  else if (activity.type === "tool-started") status.doing = `${activity.name} ${activity.detail}`;
  else if (activity.type === "notice") status.doing = activity.text;
}

/** Throws if the call is no longer this worker's. One that was only asked to stop still is. */
function assertOurs({ cancellationSignal, cancellationDetails }: Context): void {
  if (cancellationSignal.aborted && !cancellationDetails?.cancelRequested) {
    throw new CancelledFailure("It was ended, or has passed to another worker.");
  }
}

/** By a URL of its own, a missing job says more about this worker than about the job, and counts as an outage. */
async function fetchJob({ prefix, commit }: Ticket, { remote, known, hasOwnUrl }: RunStore): Promise<void> {
  try {
    await remote.fetch(jobRef(prefix, commit), known);
  } catch (cause) {
    if (!hasOwnUrl || !hasCode(cause, "git-ref-missing")) throw cause;
    const hint = "Check that this worker's --remote is the coordinator's repository.";
    const message = `The git remote ${withoutCredentials(remote.url)} does not have the job. ${hint}`;
    throw new DoggedError("git-remote-unreachable", message, { hint, cause });
  }
}

async function carryOut(
  ticket: Ticket,
  runStore: RunStore,
  worker: WorkerContext,
  status: CallStatus,
): Promise<WorkflowResult> {
  const context = Context.current();
  const { cancellationSignal: signal } = context;
  const { store, remote } = runStore;
  const onOutage = ({ message }: DoggedError): void => {
    if (!status.doing.startsWith("waiting: ")) worker.tell({ type: "warning", message });
    status.doing = `waiting: ${message}`;
  };
  // Another worker may have better luck, so this one does not try for long.
  await retryInOutage({ forMs: ticket.lostAfterMs, signal, onOutage }, () => fetchJob(ticket, runStore));
  runStore.known = [...runStore.known, ticket.commit].slice(-MOST_KNOWN);
  const directory = await mkdtemp(join(worker.directory, JOBS, "job-"));
  try {
    const commit = await perform({
      ...{ worker, store, directory, signal, commit: ticket.commit, spentBefore: status.usage },
      onActivity: (activity) => updateStatus(status, activity),
    });
    status.isDone = true;
    status.doing = "publishing its result";
    // The work exists only here, so it is offered for as long as anyone waits for it.
    await retryInOutage({ forMs: Infinity, signal, onOutage }, async () => {
      assertOurs(context);
      await remote.push(commit, resultRef(ticket.prefix, commit));
    });
    return { commit };
  } finally {
    await clearJob(directory).catch((error: unknown) =>
      worker.tell({ type: "warning", message: `${directory} could not be removed: ${messageOf(error)}` }),
    );
  }
}

/** The activity. It fails only if this machine cannot do the call, which Temporal then gives to another. */
export async function performCall(given: unknown, worker: WorkerContext): Promise<WorkflowResult> {
  const context = Context.current();
  const call = context.info.workflowExecution?.workflowId ?? "";
  const redact = createRedactor(worker.env);
  const usage = heartbeatSchema.safeParse(context.info.heartbeatDetails).data?.usage ?? NO_USAGE;
  const status: CallStatus = { doing: "fetching the workspace", usage, isDone: false };
  const beat = (): void => {
    const doing = oneLine(redact(plainText(status.doing)), 300);
    context.heartbeat({ doing, usage: status.usage } satisfies Heartbeat);
  };
  const beating = setInterval(beat, (context.info.heartbeatTimeoutMs ?? 10_000) / BEATS_PER_TIMEOUT);
  worker.tell({ type: "started", call });
  try {
    const { data: ticket } = ticketSchema.safeParse(given);
    if (!ticket) throw new Error(`The call is not in format ${FORMAT}. Run one version of Dogged on all machines.`);
    const result = await worker.stores.use(ticket, (runStore) => carryOut(ticket, runStore, worker, status));
    worker.tell({ type: "finished", call });
    return result;
  } catch (error) {
    const why = redact(messageOf(error));
    worker.tell({ type: "dropped", call, why });
    if (error instanceof CancelledFailure) throw error;
    const message = `${worker.name}: ${why}`;
    // To try elsewhere would repeat the call's effects, and most likely be refused again.
    if (status.isDone && hasCode(error, "git-remote-refused"))
      throw ApplicationFailure.nonRetryable(message, RESULT_REFUSED);
    throw ApplicationFailure.create({ message, nonRetryable: hasCode(error, "git-ref-missing") });
  } finally {
    clearInterval(beating);
  }
}
