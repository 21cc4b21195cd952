import { constants } from "node:os";
import { PROGRAM } from "@dogged/errors";
import {
  type CallOptions,
  type CommandSpec,
  commandSpecs,
  createRedactor,
  type Dogged,
  errorData,
  isActive,
  keepHeapSmall,
  noteTermination,
  openDogged,
  type RunView,
} from "@dogged/sdk";
import { EXIT_CODES, exitCodeOfError } from "./exit-codes.js";
import { inert, write, writeError, writeJson, writeWarning } from "./output.js";
import { Progress } from "./render/progress.js";
import { renderStop } from "./render/run.js";

/** The flags that every command takes. */
export interface Globals {
  readonly cwd: string | undefined;
  readonly json: boolean;
}

/** One run of one command: the project, and the ways to show things. */
export class Invocation {
  readonly dogged: Dogged;
  readonly json: boolean;
  readonly progress: Progress;
  private readonly stopper = new AbortController();
  /** The exit code that a signal calls for, if one came. */
  signalCode: number | undefined;

  constructor(dogged: Dogged, json: boolean, progress: Progress) {
    this.dogged = dogged;
    this.json = json;
    this.progress = progress;
  }

  /** Fires on Ctrl-C or SIGTERM, which from now on no longer end the process. A second one does. */
  interruption(meaning: "abort" | "finish" = "abort"): AbortSignal {
    process.on("SIGTERM", noteTermination);
    for (const name of ["SIGINT", "SIGTERM"] as const) {
      process.on(name, () => {
        const code = 128 + constants.signals[name];
        if (this.stopper.signal.aborted) process.exit(code);
        if (meaning === "abort") this.signalCode = code;
        this.stopper.abort();
      });
    }
    return this.stopper.signal;
  }

  /** Prints `value` as JSON, or as `render` puts it. What `render` gives must have been through `paint` or `inert`. */
  async show<Value>(value: Value, render: (value: Value) => string): Promise<number> {
    this.progress.close();
    const text = this.json ? undefined : render(value);
    if (text === undefined) await writeJson(value);
    else if (text) await write(text.endsWith("\n") ? text : `${text}\n`);
    return 0;
  }

  /** Shows how a run stopped, and gives the exit code for that. */
  async showStop(view: RunView): Promise<number> {
    await this.show(view, renderStop);
    return EXIT_CODES[view.status];
  }

  /** Drives a run with live progress, or leaves it to the background. */
  async drive(detach: boolean | undefined, launch: (options: CallOptions) => Promise<RunView>): Promise<number> {
    if (!detach) {
      keepHeapSmall();
      const watch: CallOptions["watch"] = (update) => this.progress.update(update, this.dogged.runtime.host);
      return this.showStop(await launch({ signal: this.interruption(), watch }));
    }
    const view = await launch({});
    const started = `${view.id} runs in the background.\nFollow it with \`${PROGRAM} logs ${view.id} --follow\` or \`${PROGRAM} wait ${view.id}\`.`;
    return this.show(view, () => (isActive(view.status) ? inert(started) : renderStop(view)));
  }
}

/** Opens the project, does the work, and turns any error into a message and an exit code. */
export async function invoke(
  { cwd, json }: Globals,
  work: (invocation: Invocation) => Promise<number>,
): Promise<number> {
  const progress = new Progress(json ? process.stderr : process.stdout);
  const onWarning = (message: string): void => progress.aside(() => writeWarning(message));
  try {
    const invocation = new Invocation(await openDogged({ cwd, onWarning }), json, progress);
    const code = await work(invocation);
    return invocation.signalCode ?? code;
  } catch (thrown) {
    progress.close();
    if (process.env.DOGGED_DEBUG) console.error(thrown);
    const error = errorData(thrown, createRedactor(process.env));
    writeError(error, json);
    return exitCodeOfError(error.code);
  }
}

/** The commands that the project has. With `warns`, it says why a plugin's may be missing. */
export async function projectCommands(cwd: string | undefined, warns: boolean): Promise<CommandSpec[]> {
  const { operations, configError, runtime } = await openDogged({ cwd });
  if (warns && configError?.code === "invalid-plugin") writeWarning(runtime.host.redact(configError.message));
  return commandSpecs(operations);
}
