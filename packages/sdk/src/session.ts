import type { Caller, Environment, Plugin, RunCommand, Runtime } from "@dogged/core";
import type { DoggedError } from "@dogged/errors";
import type { Clock } from "@dogged/system";
import type { Config } from "./config/schema.js";

export interface DoggedOptions {
  /** Any folder of the project. Default: the current one. */
  readonly cwd?: string | undefined;
  readonly env?: Environment | undefined;
  /** Added to the built-in plugins and the config's. */
  readonly plugins?: readonly Plugin[] | undefined;
  /** What a detached runner is started with. With `plugins`, give an `entry` that calls `serveDetached({ plugins })`. */
  readonly runner?: { readonly node?: string | undefined; readonly entry?: string | undefined } | undefined;
  readonly clock?: Clock | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

/** A project, opened. */
export interface Session {
  readonly runtime: Runtime;
  /** The built-in ones, those of the options, and those of the config that could be loaded. */
  readonly plugins: readonly Plugin[];
  /** A plugin's settings are under its name. */
  readonly config: Config;
  /** A broken config stops new runs only: those that exist can still be seen, stopped and resumed. */
  readonly configError: DoggedError | undefined;
  readonly cwd: string;
  readonly options: DoggedOptions;
  /** Opens another project with the same options. */
  openAnother(cwd: string): Promise<Session>;
  /** What an operation has as `context.readCommand`. */
  commandReader(words: readonly string[], call: Session & { readonly caller?: Caller }): Promise<RunCommand>;
}
