import { hostname } from "node:os";
import { fileURLToPath } from "node:url";
import { createLocalExecutor, onAbort } from "@dogged/core";
import { DoggedError, messageOf } from "@dogged/errors";
import { systemClock } from "@dogged/system";
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { type Destination, destinationOf } from "../connection.js";
import { listRefs, locateRemote } from "../git-remote.js";
import { checkServer } from "../server.js";
import { DEFAULT_TASK_QUEUE, type WorkerEvent, type WorkerSettings } from "../settings.js";
import type { Activities } from "../workflow.js";
import { performCall } from "./activity.js";
import type { WorkerContext } from "./context.js";
import { openWorkerDirectory } from "./directory.js";
import { RunStores } from "./run-stores.js";

/** Each of the two workers does half of the work, and the activity reports its own failures. */
const EXPECTED = /^(No (activities|workflows) registered|Activity failed)/;

/** Temporal's runtime is one per process, so its messages go to the worker that started last. */
let onLog: ((message: string) => void) | undefined;

function routeLogs(to: (message: string) => void): void {
  if (!onLog) {
    const logger = new DefaultLogger("WARN", ({ message, meta }) => {
      if (!EXPECTED.test(message)) onLog?.(`${message}${meta?.error ? `: ${messageOf(meta.error)}` : ""}`);
    });
    const logging = { filter: makeTelemetryFilterString({ core: "ERROR", other: "ERROR" }), forward: {} };
    Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging } });
  }
  onLog = to;
}

async function poll(worker: WorkerContext, destination: Destination, settings: WorkerSettings): Promise<void> {
  const { taskQueue = DEFAULT_TASK_QUEUE, maxWorkers, signal } = settings;
  const connection = await NativeConnection.connect(destination.options).catch((cause: unknown) => {
    const message = `Temporal at ${destination.address} cannot be reached: ${messageOf(cause)}`;
    const hint = "Start the server, or correct TEMPORAL_ADDRESS and the TLS settings.";
    throw new DoggedError("temporal-unreachable", message, { hint, cause });
  });
  try {
    const common = { connection, namespace: destination.namespace, taskQueue, identity: worker.name };
    // Two of Temporal's workers, so that a cancel still reaches the calls while they drain.
    const workflows = await Worker.create({
      ...common,
      workflowBundle: { codePath: fileURLToPath(new URL("../workflow.bundle", import.meta.url)) },
      // A workflow here has a dozen events. Cached, it would wait for this worker if that were lost.
      maxCachedWorkflows: 0,
      maxConcurrentWorkflowTaskPolls: 2,
    });
    await workflows.runUntil(async () => {
      const activities: Activities = { performCall: (ticket) => performCall(ticket, worker) };
      const calls = await Worker.create({
        ...common,
        activities,
        maxConcurrentActivityTaskExecutions: maxWorkers,
        maxConcurrentActivityTaskPolls: Math.min(maxWorkers, 2),
        // The activity paces its own heartbeats.
        maxHeartbeatThrottleInterval: "100ms",
        shutdownGraceTime: "20 days",
      });
      worker.tell({ type: "ready", worker: worker.name, server: destination.address, taskQueue });
      await calls.runUntil(
        new Promise<void>((resolve) => void onAbort(signal, resolve)).then(() =>
          worker.tell({ type: "draining", running: calls.getStatus().numInFlightActivities }),
        ),
      );
    });
  } finally {
    await connection.close();
  }
}

export async function serve(settings: WorkerSettings): Promise<void> {
  const { env, home, drivers, host, maxWorkers, cwd = process.cwd(), name = `${process.pid}@${hostname()}` } = settings;
  const tell = (event: WorkerEvent): void => settings.onEvent?.(event);
  const warn = (message: string): void => tell({ type: "warning", message });
  const destination = destinationOf(env);
  const remote = settings.remote ? await locateRemote(settings.remote, cwd, env) : undefined;
  if (remote) await listRefs(remote, cwd, env);
  await checkServer(env, settings.taskQueue ?? DEFAULT_TASK_QUEUE);
  routeLogs(warn);
  const own = await openWorkerDirectory(home, warn);
  const executor = createLocalExecutor({ home: own.directory, maxWorkers, clock: systemClock });
  try {
    const stores = new RunStores(own.directory, env, remote);
    await poll({ name, env, drivers, host, executor, stores, directory: own.directory, tell }, destination, settings);
  } finally {
    await executor.close();
    await own.close();
  }
}
