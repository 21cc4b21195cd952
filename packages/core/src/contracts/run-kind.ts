import type { ErrorData } from "@dogged/errors";
import type { z } from "zod";
import type { Command, KindEvent, Outcome, RunEvent } from "./events.js";
import type { Host } from "./host.js";
import type { Allowance, Limits } from "./limits.js";
import type { Protection } from "./protection.js";
import type { ResumeRequest } from "./resume-request.js";
import type { RunState, StepRef } from "./run-state.js";
import type { RunOverview, RunStatus } from "./run-view.js";
import type { StepType } from "./step-type.js";
import type { Verified } from "./verified.js";
import type { BranchPlan, RunWork } from "./work.js";

/** Names the attempt that `RunContext.step` is to run. */
export interface StepOptions extends StepRef {
  /** What a person sees while it runs. */
  readonly label?: string | undefined;
  /** Firing ends this attempt alone, as `abort` does, with the reason `withdrawn`. It may have fired already. */
  readonly signal?: AbortSignal | undefined;
}

/** All that a run kind can do. Whatever touches the world is a step. */
export interface RunContext<Input = unknown, Data = unknown, Event extends KindEvent = KindEvent> {
  readonly input: Input;
  /** Always current. Read it; change it only through `record`. */
  readonly state: Readonly<RunState<Data>>;
  readonly host: Host;
  /** The run's folder for reports and notes. */
  readonly artifacts: string;
  /** Fires on pause and cancel. Running steps then end and give their results, and no new one starts. */
  readonly signal: AbortSignal;
  /** Whether the resume that began this drive said that the files in conflict are right as they are. */
  readonly keepsFiles?: boolean;
  /** Changes the state at once. The event is on disk before any later step starts, and before the run stops. */
  record(event: Event): void;
  /**
   * Gives the recorded result of this attempt if there is one; takes the attempt up again, with its recorded input,
   * if it was cut off; and otherwise starts it. Starting rejects with the reason of `signal` once that has fired.
   */
  step<In, Result>(options: StepOptions, type: StepType<In, Result>, input: In): Promise<Result>;
  /** The position of the attempt's result in the journal, or `undefined` if it has none. */
  finishedAt(ref: StepRef): number | undefined;
  /** Ends an open attempt, on record. It still gives a result. */
  abort(ref: StepRef, reason: string): void;
  /** What this run and those that enclose it have left, counting calls in flight. */
  allowance(): Allowance;
  /** Resolves when the next command has been applied, or when `signal` fires. */
  nextCommand(): Promise<void>;
  /** Gives the child run of this name its `commands` as they are now, also while it works. Each applies once. */
  tellChild(name: string, commands: readonly Command[]): void;
}

/** A run kind's answer to a command. */
export type Decision<Event extends KindEvent = KindEvent> =
  | { readonly refused: ErrorData }
  | {
      readonly events: readonly Event[];
      /** Steps whose open attempts are to be ended. */
      readonly abort?: readonly string[];
      /** If the run stands still for want of this command, it should be set going again. */
      readonly wake?: boolean;
    };

/** What is known of a run before it is created. */
export interface NewRun {
  readonly id: string;
  readonly root: string;
  readonly artifacts: string;
  /** The project's defaults, overridden by the request's. */
  readonly limits: Limits;
  /** The run that this one is a step of. */
  readonly parent?: string | undefined;
}

/** What a run kind makes of a request. */
export interface Prepared<Input> {
  /** Fixed in the journal: everything that a later runner must not look up afresh. */
  readonly input: Input;
  readonly title: string;
  /** Whether the run needs the workspace to itself. */
  readonly writes: boolean;
  /** It is not meant to change the project at all, so it has nothing to commit. */
  readonly readOnly?: boolean | undefined;
  /** Patterns that its snapshots cover even where they are ignored. */
  readonly include?: readonly string[];
  /** They also cover what the links that this protects lead to. */
  readonly protection?: Protection;
  /** What the user gave by name. They follow the title, in this order. The values under secrets' names are masked wherever they are shown. */
  readonly args?: Readonly<Record<string, string>> | undefined;
  /** The limits in force, where the kind adds defaults of its own. */
  readonly limits?: Limits;
  /** Present if the kind commits its work itself, to this branch or to branches that are named after it. */
  readonly branch?: BranchPlan | undefined;
}

/** Checks that judge one piece of work. */
export interface CheckSet {
  readonly checks?: readonly string[] | undefined;
  readonly hiddenChecks?: readonly string[] | undefined;
  /** Where they run, from the workspace. Default: at its top. */
  readonly directory?: string | undefined;
  /** The files in which hidden checks are written down, as absolute paths. */
  readonly files?: readonly string[] | undefined;
}

/** A kind of work. It decides what comes next; the core owns the journal, the leases and the processes. */
export interface RunKind<Input = unknown, Data = unknown, Event extends KindEvent = KindEvent> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  readonly event: z.ZodType<Event>;
  /** Raise it whenever `Data`, its fold or its view changes: what was saved under another version is made again. */
  readonly stateVersion: number;
  /** Parses what the user asked for. It throws a coded error for bad input, before anything has started. */
  prepare(request: unknown, run: NewRun, host: Host): Promise<Prepared<Input>>;
  /** `Data` must be plain JSON. */
  initial(input: Input): Data;
  /** Depends on its arguments alone. It may change `data` in place. */
  reduce(data: Data, event: Event, at: number): Data;
  /** Like `reduce`, for the core's own events. */
  observe?(data: Data, event: RunEvent, at: number): Data;
  /** Works until the run ends or needs a person. It is called again after every resume, with the state so far. */
  drive(run: RunContext<Input, Data, Event>): Promise<Outcome>;
  /** Pure. `undefined` for a command that this kind does not know. */
  command?(state: Readonly<RunState<Data>>, command: Command, now: number): Decision<Event> | undefined;
  /** The events that a resume brings. If it throws, the run stays as it was. */
  resume?(state: Readonly<RunState<Data>>, request: ResumeRequest, host: Host, input: Input): Promise<readonly Event[]>;
  /** The kind's own fields of the run's view. Its `concerns` are added to those that steps have raised. */
  view?(state: Readonly<RunState<Data>>): Readonly<Record<string, unknown>>;
  /** Pure. Its progress, what it asks of a person, and what can be done with it. `status` is the run's. */
  overview?(state: Readonly<RunState<Data>>, status?: RunStatus): Partial<RunOverview>;
  /** Pure. The passed checks that count for the run's work as it stands, oldest first. Default: `state.verified`. */
  verified?(state: Readonly<RunState<Data>>, input: Input): readonly Verified[];
  /** Pure. Default: the run's title, and the project's usual agent. */
  work?(state: Readonly<RunState<Data>>, input: Input): RunWork;
  /** Pure. Its checks, so that a sandbox can keep the files of the hidden ones from its agents and those of its children. */
  checkSets?(state: Readonly<RunState<Data>>, input: Input): readonly CheckSet[];
  /** Its own agents and commands may `send` to it. Otherwise a message is the word of a person. */
  readonly takesMessagesFromSteps?: boolean;
  /** For an event that fails a part whose last step went well, as a review does that asks for changes. */
  failedPart?(event: Event): { part: string; category?: string | undefined; message?: string | undefined } | undefined;
  /** The name by which people know the part of the run that a step belongs to, such as its node. Default: up to a `~`. */
  partOf?(step: string): string;
  /** A line or a few for people who watch the run; `undefined` to say nothing. */
  describe?(event: Event, runId: string): string | undefined;
}

declare module "./registry.js" {
  interface Registry {
    runKind(name: string): RunKind;
    readonly runKinds: readonly RunKind[];
  }
}
