import { serveWorker, type WorkerEvent, type WorkerOptions } from "@dogged/sdk";
import type { Invocation } from "./invocation.js";
import { inert } from "./output.js";

export type WorkerFlags = Omit<WorkerOptions, "signal" | "onEvent">;

function lineFor(event: WorkerEvent): string {
  if (event.type === "ready") return `${event.worker} serves the task queue ${event.taskQueue} at ${event.server}`;
  if (event.type === "draining") return `draining, with ${event.running} at work; a second signal ends them`;
  if (event.type === "warning") return event.message;
  return event.type === "dropped" ? `dropped ${event.call}: ${event.why}` : `${event.type} ${event.call}`;
}

/** Serves until a signal has drained the worker. */
export async function work(invocation: Invocation, flags: WorkerFlags): Promise<number> {
  const signal = invocation.interruption();
  const out = invocation.json ? process.stderr : process.stdout;
  const totals = { finished: 0, dropped: 0 };
  const onEvent = (event: WorkerEvent): void => {
    if (event.type === "finished" || event.type === "dropped") totals[event.type]++;
    out.write(`${new Date().toISOString()} ${inert(lineFor(event))}\n`);
  };
  await serveWorker(invocation.dogged, { ...flags, signal, onEvent });
  invocation.forgetSignal();
  return invocation.show(totals, ({ finished, dropped }) => `Drained: ${finished} finished, ${dropped} dropped.`);
}
