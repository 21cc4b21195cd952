import type { Finding } from "@dogged/verifier/schema";
import type { Snapshots } from "@dogged/workspace";
import type { z } from "zod";
import type { Command, FileReport, RunEventOf, Unsettled } from "./events.js";
import type { AgentCall, AgentResult, CommandCall, CommandResult, Witness } from "./executor.js";
import type { Host } from "./host.js";
import type { Limits } from "./limits.js";
import type { ResumeRequest } from "./resume-request.js";
import type { StepRef } from "./run-state.js";
import type { RunView } from "./run-view.js";
import type { Verified } from "./verified.js";

export interface WaitOptions {
  /** For a delay, its length. The wait is over after this much working time, even if the clock was set back. */
  readonly atMostMs?: number | undefined;
  /** It is the deadline of a person's answer, so the machine may sleep meanwhile. */
  readonly forPerson?: boolean | undefined;
  /** It is the pause between two looks at this, such as "the checks of a pull request". The looks count as waiting too. */
  readonly pollsFor?: string | undefined;
}

export interface NoteOptions {
  /** The note matters only once the next agent or command starts, so it shares that call's sync and is not waited for. */
  readonly withNextCall?: boolean | undefined;
}

export interface CallOptions {
  /** That of the step's `FileGuard`. */
  readonly witness?: Witness | undefined;
  /** Runs when the agent has a worker slot and is about to start, and not at all when the call is adopted. */
  beforeStart?(): Promise<void>;
  /** Hold the call to what the run has left when its turn comes. If that ends or prevents it, `endedBy` is `allowance`. */
  readonly withinBudget?: boolean | undefined;
  /** Give a `usage-limit` result at once, where the call would wait for this agent's usage limit to lift. */
  readonly skipIfHeld?: boolean | undefined;
  /** Ends this call alone, as `cancelled`. One that still waits for its turn ends when that comes. */
  readonly signal?: AbortSignal | undefined;
}

export interface ChildRequest extends ResumeRequest {
  readonly kind: string;
  /** Names the child among its parent's. The same name again resumes it. */
  readonly name: string;
  readonly request: unknown;
  /** Default: the parent's. */
  readonly root?: string | undefined;
  /** Added to the environment of its agents and commands. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** All that a person has told it through its parent, oldest first. Each applies once. */
  readonly commands?: readonly Command[] | undefined;
}

/** One attempt of a step. After a crash the step runs again from the top, and these give what they gave before. */
export interface Attempt extends StepRef {
  readonly runId: string;
  readonly runCreatedAt: number;
  /** The run's workspace. */
  readonly root: string;
  readonly artifacts: string;
  readonly limits: Limits;
  readonly host: Host;
  readonly startedAt: number;
  /** Whether an earlier owner began this attempt. */
  readonly resumed: boolean;
  /** Fires on pause, cancel and abort, with a string as its reason. The step should end soon, with a result. */
  readonly signal: AbortSignal;
  /** The attempt's private directory, made on first use. */
  directory(): string;
  /** Keeps a JSON value for a later owner of this attempt. It is on disk when this resolves. */
  note(key: string, value: unknown, options?: NoteOptions): Promise<void>;
  /** The latest note under `key`. */
  recall<Value>(key: string, schema: z.ZodType<Value>): Promise<Value | undefined>;
  /** Runs `work` and notes its value, unless there is such a note already. */
  once<Value>(key: string, schema: z.ZodType<Value>, work: () => Promise<Value>, options?: NoteOptions): Promise<Value>;
  /** `name` is a plain name, unique in the attempt. Usage is counted here, so never call this inside `once`. */
  agent(name: string, call: AgentCall, options?: CallOptions): Promise<AgentResult>;
  command(name: string, call: CommandCall, options?: Pick<CallOptions, "witness">): Promise<CommandResult>;
  /** Whether the call was handed to the executor, by this owner or an earlier one. */
  hasCalled(name: string): boolean;
  /** Where the output of a call is spooled. */
  callDirectory(name: string): string;
  /** Resolves early, with `false`, if `signal` fires. The run shows as `waiting` while all its steps do. */
  sleepUntil(at: number, options?: WaitOptions): Promise<boolean>;
  /** Starts or resumes a run inside this one, and drives it until it stops. `undefined`: aborted before it began. */
  child(request: ChildRequest): Promise<RunView | undefined>;
  /** Snapshots under the rules that were frozen when the run began. Default: of the run's workspace. They also cover `include`. */
  snapshots(root?: string, include?: readonly string[]): Snapshots;
  /** Puts on record what the step did to the files. The same report again changes nothing. */
  report(files: FileReport): Promise<void>;
  /** All that the run's steps have reported so far, in order. */
  reports(): readonly RunEventOf<"step.changed">[];
  /** Replaces the run's concerns under `key`; an empty list withdraws them. The same list again changes nothing. */
  concerns(key: string, concerns: readonly Finding[]): void;
  /** Puts on record that checks have passed. They are run again if a merge or an approval meets other files. */
  recordVerified(verified: readonly Verified[]): void;
  /** All that the run's steps have recorded that way, oldest first. */
  readonly verified: readonly Verified[];
  /** Stops the outermost run, once its steps have ended, until a person has decided. */
  unsettle(changes: Unsettled): Promise<void>;
  /** False while a run with no runner is being cancelled: that leaves the files as they are. */
  readonly mayRepair: boolean;
  /** Rejects if the run has a new owner. Await it before changing the user's files. */
  assertOwner(): Promise<void>;
}

/** What an attempt came to, as reports and timelines show it. */
export interface StepSummary {
  /** `blocked`: it needs a person, and a later attempt carries on. */
  readonly status: "succeeded" | "failed" | "cancelled" | "blocked";
  /** Why it did not succeed: a short code such as `command-failed`, and a sentence. */
  readonly category?: string | undefined;
  readonly message?: string | undefined;
  /** The paths that it changed. */
  readonly changed?: readonly string[] | undefined;
  /** What a person may want to read, such as its prompt and its answer. Empty ones are left out. */
  readonly texts?: readonly { readonly name: string; readonly text: string | undefined }[] | undefined;
  /** The same, for what it saved in the run's folder: paths by name. */
  readonly files?: Readonly<Record<string, string | undefined>> | undefined;
}

/** A kind of step. Expected failures are results: a rejection stops the run, and leaves the attempt open for a resume. */
export interface StepType<Input = unknown, Result = unknown> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  readonly result: z.ZodType<Result>;
  run(input: Input, attempt: Attempt): Promise<Result>;
  /** Pure. Without it, an attempt that gave a result has succeeded. */
  summarize?(result: Result, input: Input): StepSummary;
  /** Pure. A line of progress, for a result that its run kind will not hear of. It follows the step's name. */
  progress?(result: Result): string | undefined;
}

declare module "./registry.js" {
  interface Registry {
    stepType(name: string): StepType;
  }
}
