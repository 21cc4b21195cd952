import { join, resolve } from "node:path";
import { DoggedError } from "@dogged/errors";
import { createSupervisor } from "@dogged/supervisor";
import { createRedactor, plainText, type Redactor } from "@dogged/text";
import type { CallContext, CommandCall, Executor, ExecutorOptions } from "../contracts/executor.js";
import { runAgent } from "./agent-call.js";
import type { LocalCall } from "./call-context.js";
import { runCommand } from "./command.js";
import { onAbort } from "./signals.js";
import { Slots } from "./slots.js";

/** Runs agents and commands on this machine, under a keeper process that outlives the caller. */
export function createLocalExecutor({ home, maxWorkers, clock }: ExecutorOptions): Executor {
  const supervisor = createSupervisor();
  const slots = new Slots(join(home, "slots"), maxWorkers);
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();

  async function attend<T>(
    site: CallContext,
    env: CommandCall["env"],
    work: (context: LocalCall) => Promise<T>,
  ): Promise<T> {
    closing.signal.throwIfAborted();
    site.deposed.throwIfAborted();
    const detach = new AbortController();
    const listeners = [site.deposed, closing.signal].map((signal) =>
      onAbort(signal, () => detach.abort(signal.reason)),
    );
    let redact: Redactor | undefined;
    const clean = (text: string): string => {
      if (text === "") return text;
      redact ??= createRedactor({ ...site.env, ...env });
      return redact(plainText(text));
    };
    const directory = resolve(site.directory);
    const call = work({ site, directory, supervisor, clock, detach: detach.signal, clean });
    calls.add(call);
    try {
      return await call;
    } finally {
      calls.delete(call);
      for (const stopListening of listeners) stopListening();
    }
  }

  return {
    witnesses: true,
    agent: (call, driver, site) => attend(site, call.env, (context) => runAgent(call, driver, context, slots)),
    command: (call, site) => attend(site, call.env, (context) => runCommand(call, context)),
    async close(): Promise<void> {
      const hint = "Make the same call with another executor to adopt its processes.";
      closing.abort(new DoggedError("executor-closed", "The executor is closed.", { hint }));
      await supervisor.close();
      await Promise.allSettled(calls);
    },
  };
}
