import { resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { createSupervisor } from "@dogged/supervisor";
import { createRedactor, plainText, type Redactor } from "@dogged/text";
import type { Environment } from "../contracts/driver.js";
import type { CallContext, Executor, ExecutorOptions } from "../contracts/executor.js";
import { presenceDirectory, slotsDirectory } from "../store/paths.js";
import { runAgent } from "./agent-call.js";
import { runCommand } from "./command.js";
import type { LocalCall } from "./local-call.js";
import { withSignal } from "./signals.js";
import { Slots } from "./slots.js";

/** Runs agents and commands on this machine, under a keeper process that outlives the caller. */
export function createLocalExecutor({ home, maxWorkers, clock }: ExecutorOptions): Executor {
  const supervisor = createSupervisor({ presence: presenceDirectory(home) });
  const slots = new Slots(slotsDirectory(home), maxWorkers);
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();

  async function attend<T>(
    context: CallContext,
    env: Environment = {},
    work: (local: LocalCall) => Promise<T>,
  ): Promise<T> {
    closing.signal.throwIfAborted();
    context.deposed.throwIfAborted();
    let redact: Redactor | undefined;
    const clean = (text: string): string => {
      if (text === "") return text;
      redact ??= createRedactor({ ...context.env, ...env }, context.secrets ?? {});
      return redact(plainText(text));
    };
    const directory = resolve(context.directory);
    const call = withSignal([context.deposed, closing.signal], (detach) =>
      work({ context, directory, supervisor, slots, clock, detach, clean }),
    );
    calls.add(call);
    return call.finally(() => calls.delete(call));
  }

  return {
    witnesses: true,
    agent: (call, driver, context) => attend(context, call.env, (local) => runAgent(call, driver, local)),
    command: (call, context) => attend(context, call.env, (local) => runCommand(call, local)),
    async close(): Promise<void> {
      const hint = "Make the same call with another executor to adopt its processes.";
      closing.abort(new DoggedError("executor-closed", "The executor is closed.", { hint }));
      await supervisor.close();
      await Promise.allSettled(calls);
    },
  };
}
