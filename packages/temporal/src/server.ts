import type { Environment } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import {
  Client,
  Connection,
  defaultPayloadConverter,
  isGrpcServiceError,
  WorkflowExecutionAlreadyStartedError,
} from "@temporalio/client";
import { type Destination, destinationOf } from "./connection.js";
import {
  type Heartbeat,
  heartbeatSchema,
  RESULT_REFUSED,
  type Ticket,
  WORKFLOW_TYPE,
  workflowResultSchema,
} from "./protocol.js";

/** How a call's workflow ended. `stopped`: it was cancelled or terminated before any worker had a result. */
export type Ending =
  | { readonly type: "done"; readonly commit: string }
  | { readonly type: "stopped" }
  | { readonly type: "lost" | "stranded"; readonly why: string };

export interface CallState {
  /** Absent unless a worker has the call now. */
  readonly worker?: string | undefined;
  readonly heartbeat?: Heartbeat | undefined;
  /** How many workers have lost it, and why the last one did. */
  readonly losses: number;
  readonly why?: string | undefined;
}

type Service = Connection["workflowService"];
type History = NonNullable<Awaited<ReturnType<Service["getWorkflowExecutionHistory"]>>["history"]>;
type HistoryEvent = NonNullable<History["events"]>[number];
type Payloads = NonNullable<HistoryEvent["activityTaskCompletedEventAttributes"]>["result"];

const ANSWER_MS = 15_000;
/** The server answers a long poll before its deadline, with nothing. */
const LONG_POLL_MS = 65_000;
const NOT_FOUND = 5;
/** gRPC's cancelled, unknown, deadline exceeded, resource exhausted, aborted, internal and unavailable. */
const PASSING_CODES = [1, 2, 4, 8, 10, 13, 14];
const ACTIVITY_QUEUE = 2;
/** A pending activity that is started, or started and asked to cancel. */
const AT_WORK = [2, 3];

function decode(payloads: Payloads): unknown {
  const [first] = payloads?.payloads ?? [];
  return first && defaultPayloadConverter.fromPayload(first);
}

/** The activity's result counts without waiting for the workflow's, as no worker may be left to close that. */
function endingOf(event: HistoryEvent): Ending | undefined {
  const { activityTaskCompletedEventAttributes: completed, workflowExecutionFailedEventAttributes: failed } = event;
  if (completed) return { type: "done", ...workflowResultSchema.parse(decode(completed.result)) };
  if (event.workflowExecutionCanceledEventAttributes || event.workflowExecutionTerminatedEventAttributes) {
    return { type: "stopped" };
  }
  if (event.workflowExecutionTimedOutEventAttributes) return { type: "lost", why: "its workflow timed out" };
  if (!failed) return undefined;
  const failure = failed.failure?.cause ?? failed.failure;
  const type = failure?.applicationFailureInfo?.type === RESULT_REFUSED ? "stranded" : "lost";
  return { type, why: failure?.message ?? "" };
}

function grpcErrorIn(error: unknown): { readonly code: number; readonly details: string } | undefined {
  if (isGrpcServiceError(error)) return error;
  return error instanceof Error ? grpcErrorIn(error.cause) : undefined;
}

/** A Temporal namespace. Each method tries once, and throws `temporal-unreachable` or `temporal-refused`. */
export class Server {
  private readonly connection: Connection;
  private readonly client: Client;

  constructor(private readonly destination: Destination) {
    const channelArgs = { "grpc.max_reconnect_backoff_ms": 3000 };
    // Without the SDK's own retries, which would hide an outage for minutes.
    this.connection = Connection.lazy({ ...destination.options, interceptors: [], channelArgs });
    this.client = new Client({ connection: this.connection, namespace: destination.namespace });
  }

  /** Whether any worker has asked for work in the last few minutes. */
  async hasWorkers(name: string): Promise<boolean> {
    const request = { namespace: this.destination.namespace, taskQueue: { name }, taskQueueType: ACTIVITY_QUEUE };
    return (await this.ask((service) => service.describeTaskQueue(request))).pollers.length > 0;
  }

  /** Starts a call's workflow unless there has been one. `dormant`: only take the id, and give no worker the call. */
  async start(workflowId: string, taskQueue: string, ticket: Ticket, dormant: boolean): Promise<void> {
    await this.ask(async () => {
      try {
        await this.client.workflow.start(WORKFLOW_TYPE, {
          ...{ workflowId, taskQueue, args: [ticket], workflowIdReusePolicy: "REJECT_DUPLICATE" },
          workflowTaskTimeout: Math.min(10_000, ticket.lostAfterMs),
          ...(dormant && { startDelay: "1 day" }),
        });
      } catch (error) {
        if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      }
    });
  }

  /** Waits for more of a workflow's history, and gives its ending or the place to go on from. */
  async follow(workflowId: string, from: Uint8Array | undefined, signal: AbortSignal): Promise<Ending | Uint8Array> {
    signal.throwIfAborted();
    const request = { ...this.name(workflowId), waitNewEvent: true, nextPageToken: from };
    const page = await this.askIfKnown(
      (service) => this.connection.withAbortSignal(signal, () => service.getWorkflowExecutionHistory(request)),
      LONG_POLL_MS,
    );
    const ending = page?.history?.events?.map(endingOf).find(Boolean);
    if (ending) return ending;
    return page?.nextPageToken.length ? page.nextPageToken : { type: "lost", why: "Temporal no longer knows it" };
  }

  /** `undefined` if the call is neither waiting for a worker nor with one. */
  async look(workflowId: string): Promise<CallState | undefined> {
    const described = await this.askIfKnown((service) => service.describeWorkflowExecution(this.name(workflowId)));
    const [activity] = described?.pendingActivities ?? [];
    if (!activity) return undefined;
    return {
      worker: AT_WORK.includes(activity.state ?? 0) ? (activity.lastWorkerIdentity ?? "") : undefined,
      heartbeat: heartbeatSchema.safeParse(decode(activity.heartbeatDetails)).data,
      losses: (activity.attempt ?? 1) - 1,
      why: activity.lastFailure?.message ?? undefined,
    };
  }

  /** Asks the worker to end the call and hand in what it has. */
  async cancel(workflowId: string): Promise<void> {
    const { namespace, execution: workflowExecution } = this.name(workflowId);
    await this.askIfKnown((service) => service.requestCancelWorkflowExecution({ namespace, workflowExecution }));
  }

  /** Ends the workflow at once. A worker that has the call learns of it at its next heartbeat. */
  async terminate(workflowId: string, reason: string): Promise<void> {
    const { namespace, execution: workflowExecution } = this.name(workflowId);
    await this.askIfKnown((service) => service.terminateWorkflowExecution({ namespace, workflowExecution, reason }));
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private name(workflowId: string): { namespace: string; execution: { workflowId: string } } {
    return { namespace: this.destination.namespace, execution: { workflowId } };
  }

  private async askIfKnown<Value>(
    request: (service: Service) => Promise<Value>,
    ms?: number,
  ): Promise<Value | undefined> {
    try {
      return await this.ask(request, ms);
    } catch (error) {
      const { code, details = "" } = grpcErrorIn(error) ?? {};
      if (code === NOT_FOUND && !/^namespace/i.test(details)) return undefined;
      throw error;
    }
  }

  private async ask<Value>(request: (service: Service) => Promise<Value>, ms: number = ANSWER_MS): Promise<Value> {
    try {
      return await this.connection.withDeadline(Date.now() + ms, () => request(this.connection.workflowService));
    } catch (cause) {
      const { address } = this.destination;
      const { code, details = messageOf(cause) } = grpcErrorIn(cause) ?? {};
      if (code === undefined || PASSING_CODES.includes(code)) {
        throw new DoggedError("temporal-unreachable", `Temporal at ${address} cannot be reached: ${details}`, {
          hint: "Start the server, or correct TEMPORAL_ADDRESS and the TLS settings. Then start or resume the run.",
          cause,
        });
      }
      throw new DoggedError("temporal-refused", `Temporal at ${address} refused a request: ${details}`, {
        hint: "Check TEMPORAL_NAMESPACE, and TEMPORAL_API_KEY or the client certificate.",
        cause,
      });
    }
  }
}

/** Throws unless the server answers, and lets this machine use the namespace. */
export async function checkServer(env: Environment, taskQueue: string): Promise<void> {
  const server = new Server(destinationOf(env));
  await server.hasWorkers(taskQueue).finally(() => server.close());
}
