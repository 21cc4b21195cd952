import type { Clock } from "@dogged/system";
import type { VerifierOptions } from "@dogged/verifier/schema";
import type { Environment } from "./driver.js";
import type { ExecutorAbilities } from "./executor.js";
import type { Limits } from "./limits.js";
import type { Profile, ProfileRequest } from "./profile.js";
import type { Project } from "./project.js";
import type { Registry } from "./registry.js";

/** The project's settings, for whatever a request leaves open. */
export interface Defaults extends Readonly<VerifierOptions> {
  /** The files that these were read from. */
  readonly configFiles?: readonly string[] | undefined;
  readonly checks?: readonly string[] | undefined;
  readonly protect?: readonly string[] | undefined;
  readonly allowEdit?: readonly string[] | undefined;
  readonly strict?: boolean | undefined;
  readonly judgeAgent?: string | undefined;
  readonly judgeModel?: string | undefined;
  readonly progressFile?: string | undefined;
  /** With `false`, the machine may sleep while a run works. */
  readonly keepAwake?: boolean | undefined;
  readonly limits?: Limits | undefined;
  /** The cap on agents at once, unchecked: `resolveMaxWorkers` reads it. */
  readonly maxWorkers?: unknown;
  /** Present if workers may delegate. Without `maxSlots`, half of `maxWorkers` may run at once. */
  readonly nesting?:
    | { readonly maxSlots?: number | undefined; readonly maxDepth: number; readonly maxWorkers: number }
    | undefined;
  /** The whole config. A plugin's parsed settings are under its name, beside the options of run extensions. */
  readonly settings?: Readonly<Record<string, unknown>> | undefined;
  /** How a new worktree is made ready: a shell command, and ignored files to copy into it. */
  readonly worktree?:
    | { readonly setup?: string | undefined; readonly copy?: readonly string[] | undefined }
    | undefined;
}

/** What the runtime lends to plugins. */
export interface Host {
  readonly project: Project;
  readonly registry: Registry;
  readonly env: Environment;
  readonly clock: Clock;
  readonly defaults: Defaults;
  /** Those of the run's executor; outside a run, of the local one. The registry's drivers offer only what these allow. */
  readonly executorAbilities: ExecutorAbilities;
  /** The same as `executorAbilities.copiesFiles`. */
  readonly remote?: boolean | undefined;
  /** Throws a coded error for an unknown agent or role. */
  profile(request: ProfileRequest): Promise<Profile>;
  /** Masks secrets. */
  redact(text: string): string;
  /** Tells the user of a problem that stops nothing. */
  warn(message: string): void;
}
