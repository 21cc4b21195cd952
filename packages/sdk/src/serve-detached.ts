import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { noteTermination, runPaths } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { jobSchema, type Reply } from "./detach.js";
import { openDogged } from "./dogged.js";
import { errorData } from "./errors.js";
import { keepHeapSmall } from "./heap.js";
import type { DoggedOptions } from "./session.js";

/** The whole of a detached runner: it does one job for the process that started it, such as driving a run. */
export async function serveDetached(options: Pick<DoggedOptions, "plugins"> = {}): Promise<void> {
  const [message] = await once(process, "message");
  keepHeapSmall();
  const stop = new AbortController();
  process.on("SIGTERM", noteTermination);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
  let log: string | undefined;
  // The caller may be gone by now. The run goes on without it.
  const reply = (answer: Reply): void => void process.send?.(answer, () => undefined);
  const report = (text: string, answer: Reply): void => {
    if (log) appendFileSync(log, `${new Date().toISOString()} ${text}\n`, { mode: 0o600 });
    else reply(answer);
  };
  try {
    const job = jobSchema.parse(message);
    const onWarning = (warning: string): void => report(warning, { warning });
    const session = await openDogged({ ...options, cwd: job.cwd, onWarning, runner: { entry: process.argv[1] } });
    const operation = session.operations.find(({ name }) => name === job.operation);
    const { launchWrappers } = session.runtime.host.registry;
    const missing = job.wrappers.find((wanted) => !launchWrappers.some(({ name }) => name === wanted));
    if (!operation || missing) {
      throw new DoggedError(
        "runner-failed",
        `The background runner has no plugin that brings ${missing ?? job.operation}.`,
        {
          hint: "Name the plugin in the config, or give `runner.entry`, a file that calls serveDetached({ plugins }).",
        },
      );
    }
    const onStarted = (id: string, replay?: true): void => {
      reply({ started: id, replay });
      log = runPaths(session.runtime.host.project, id).runnerLog;
    };
    const result = await operation.call(job.input, { ...session, signal: stop.signal, onStarted });
    if (operation.definition.run) await new Promise((sent) => process.send?.({ result }, sent));
  } catch (thrown) {
    const error = errorData(thrown);
    report(`${error.code}: ${error.message}`, { error });
    process.exitCode = 1;
  }
}
