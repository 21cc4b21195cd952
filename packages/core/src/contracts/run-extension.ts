import type { ErrorData } from "@dogged/errors";
import type { z } from "zod";
import type { Command, Outcome } from "./events.js";
import type { FieldOptions } from "./field-options.js";
import type { Host } from "./host.js";
import type { ResumeRequest } from "./resume-request.js";
import type { NewRun, Prepared, RunContext } from "./run-kind.js";
import type { RunState } from "./run-state.js";
import type { RunOverview } from "./run-view.js";

/** Replaces fields of an extension's data. One that is given as `undefined` is removed. */
export type Patch<Data> = { readonly [Field in keyof Data]?: Data[Field] | undefined };

/** A run that is about to be created, with what its kind has made of the request. */
export interface PlannedRun<Data> extends NewRun, Pick<Prepared<unknown>, "readOnly" | "branch"> {
  readonly executor: string;
  /** For a rerun: the extension's data in the run that it repeats. */
  readonly earlier?: Data | undefined;
}

/** A run that is about to be resumed. It may have succeeded, and it may have begun without the extension. */
export interface ResumedRun<Data> extends Pick<ResumeRequest, "amendments"> {
  readonly state: Readonly<RunState>;
  readonly input: unknown;
  readonly data: Data | undefined;
}

/** What an extension drives a run with. */
export interface ExtendedRun<Data> {
  readonly run: RunContext;
  /** Always current. */
  readonly data: Data;
  /** Changes `data` at once, on record. `news` is a line for people who watch. */
  update(patch: Patch<Data>, news?: string): void;
  /** Drives the run's kind. Once that has succeeded, this gives the same outcome at once. */
  work(): Promise<Outcome>;
}

/** Adds options to runs of every kind, and work around theirs. Its data is a JSON object that is kept with the run. */
export interface RunExtension<Options = unknown, Data = unknown> {
  readonly name: string;
  /** Every operation that has `start` takes these fields too, and each is a key of the config. None may be required. */
  readonly options: z.ZodObject & z.ZodType<Options>;
  readonly fields?: Readonly<Record<string, FieldOptions>>;
  readonly data: z.ZodType<Data>;
  /**
   * `undefined` leaves the run alone. With a `commit`, the run works in a worktree that is made from it. If it throws,
   * there is no run. It is not asked about a run inside another.
   */
  prepare(
    options: Options,
    run: PlannedRun<Data>,
    host: Host,
  ): Promise<{ readonly data: Data; readonly commit?: string | undefined } | undefined>;
  /** A run that has succeeded goes on only if this gives a patch. If it throws, the run stays as it was. */
  resume?(options: Options, run: ResumedRun<Data>, host: Host): Promise<Patch<Data> | undefined>;
  /** Takes the place of the kind's `drive`, under the same rules. The last plugin's is outermost. */
  drive?(extended: ExtendedRun<Data>): Promise<Outcome>;
  /** Pure. The variables that no agent or command of the run inherits. */
  withholds?(data: Data): readonly string[];
  /** Pure. It is asked before the kind. `undefined` leaves the command to that. */
  command?(
    data: Data,
    command: Command,
    state: Readonly<RunState>,
  ): { readonly patch: Patch<Data>; readonly wake?: boolean } | { readonly refused: ErrorData } | undefined;
  /** Pure. Further fields of the run's view. Its `concerns` are added to the run's. */
  view?(data: Data, state: Readonly<RunState>): Readonly<Record<string, unknown>>;
  /** Pure. These are added to the kind's. */
  overview?(
    data: Data,
    state: Readonly<RunState>,
  ): Partial<Pick<RunOverview, "facts" | "actions" | "questions" | "approvals">>;
}

declare module "./registry.js" {
  interface Registry {
    readonly runExtensions: readonly RunExtension[];
  }
}
