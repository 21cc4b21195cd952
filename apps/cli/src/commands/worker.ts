import { type Command, Option } from "commander";
import { examples, handle } from "../action.js";
import { count } from "../flags.js";
import type { WorkerFlags } from "../work.js";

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
  handle<WorkerFlags>(worker, async (invocation, _args, flags) => {
    const { work } = await import("../work.js");
    return work(invocation, flags);
  });
}
