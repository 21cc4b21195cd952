import type { WorkerEvent, WorkerOptions } from "@dogged/sdk";
import { type Command, Option } from "commander";
import { examples, handle } from "../action.js";
import { count } from "../flags.js";
import { inert } from "../output.js";

export interface ExecutorFlags {
  readonly executor?: string;
  readonly sendUntracked?: boolean;
}

export function withExecutorFlags(command: Command): Command {
  const flags = [
    new Option("--executor <name>", "where steps run: local (default), or temporal for `dogged worker` machines"),
    new Option("--send-untracked", "let workers have the files that git does not track"),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Many machines:"));
  return command;
}

export const executorIn = ({ executor, sendUntracked }: ExecutorFlags): ExecutorFlags => ({ executor, sendUntracked });

function lineFor(event: WorkerEvent): string {
  if (event.type === "ready") return `${event.worker} serves the task queue ${event.taskQueue} at ${event.server}`;
  if (event.type === "draining") return `draining, with ${event.running} at work; a second signal ends them`;
  if (event.type === "warning") return event.message;
  return event.type === "dropped" ? `dropped ${event.call}: ${event.why}` : `${event.type} ${event.call}`;
}

export function registerWorker(program: Command): void {
  program.commandsGroup("Set up:");
  const worker = program
    .command("worker")
    .description("run the steps of other machines' runs, through Temporal")
    .option("--task-queue <name>", "the queue to take steps from (default: dogged)")
    .option("--max-workers <n>", "the most steps at once (default: this machine's cap)", count)
    .option("--remote <url>", "this machine's URL for the git remote (default: the coordinator's)")
    .option("--name <name>", "what `status` calls this worker (default: pid@host)");
  examples(worker, "TEMPORAL_ADDRESS=temporal.example.com:7233 dogged worker --max-workers 4");
  handle<Omit<WorkerOptions, "signal">>(worker, async (invocation, _args, flags) => {
    const signal = invocation.interruption();
    const { serveWorker } = await import("@dogged/sdk");
    const out = invocation.json ? process.stderr : process.stdout;
    const totals = { finished: 0, dropped: 0 };
    const onEvent = (event: WorkerEvent): void => {
      if (event.type === "finished" || event.type === "dropped") totals[event.type]++;
      out.write(`${new Date().toISOString()} ${inert(lineFor(event))}\n`);
    };
    await serveWorker(invocation.dogged, { ...flags, signal, onEvent });
    invocation.forgetSignal();
    return invocation.show(totals, ({ finished, dropped }) => `Drained: ${finished} finished, ${dropped} dropped.`);
  });
}
