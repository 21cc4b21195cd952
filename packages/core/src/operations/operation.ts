import type { TreePair } from "@dogged/workspace";
import type { z } from "zod";
import type { Environment } from "../contracts/driver.js";
import type { Command, Outcome } from "../contracts/events.js";
import type { FieldOptions } from "../contracts/field-options.js";
import type { Prepared } from "../contracts/run-kind.js";
import type { RunView } from "../contracts/run-view.js";
import type { RunHandle, Runtime, StartRequest } from "../runtime/runtime.js";
import type { Watcher } from "../step/services.js";
import type { Rendering } from "./rendering.js";

/**
 * A `person` uses the CLI or the SDK, and may call every operation. A `step` is an agent or a command of the run that
 * the call is about, or of any run if it is about none. A `chat` calls tools in a host, and the `page` is the dashboard.
 */
export type Caller = "person" | "step" | "chat" | "page";

/** Where `context.call` does its work. */
export interface CallPlace {
  /** A folder of any project. Default: the caller's. */
  readonly cwd?: string | undefined;
  /** Default: the caller's. */
  readonly env?: Environment | undefined;
  /** Aborting kills the process, unless the call has already given its answer. */
  readonly signal?: AbortSignal | undefined;
}

/** A command line that starts a run, or that a schedule may call, once it has been read. */
export interface RunCommand {
  readonly operation: string;
  readonly input: Record<string, unknown>;
  /** Present if it starts no run: what its operation's `scheduled` gives. */
  readonly scheduledInput?: (() => Promise<Record<string, unknown>>) | undefined;
  /** Throws what starting it now would, and starts nothing. Of a `drive` operation, only the input is checked. */
  check(changes?: Record<string, unknown>): Promise<Prepared<unknown> | undefined>;
}

/** Something for the config's notification targets that no run tells them itself. */
export interface Notice extends Omit<Outcome, "status">, Pick<RunView, "id" | "kind" | "title"> {
  /** The same whenever this notice is repeated, and for no other. */
  readonly key: string;
  /** A target that asks for `failed` or `blocked` also gets `interrupted`. */
  readonly status: Outcome["status"] | "interrupted";
}

/** What an operation is called with. */
export interface OperationContext<Settings = unknown> {
  readonly runtime: Runtime;
  /** The folder that the caller is in. */
  readonly cwd: string;
  /** The plugin's own settings, parsed by its `config`. */
  readonly config: Settings;
  readonly signal?: AbortSignal | undefined;
  /** Pass it to the runtime, so that the caller sees a run that the operation drives. */
  readonly watch?: Watcher | undefined;
  /** Applies a command once for each `requestId`. A run that stood still for want of it goes on in the background. */
  steer(id: string, command: Command, requestId?: string): Promise<RunView>;
  /** The snapshots around all that a run's steps have changed, as `diff` shows it. */
  changes(id: string): Promise<TreePair | undefined>;
  /** The same, together with the work of the runs before it in its lineage. */
  wholeChange(id: string): Promise<TreePair | undefined>;
  /** Shows a line to a person who watches. */
  progress(line: string): void;
  /**
   * Calls an operation as a person would, in a process of its own that opens the project anew and outlives the caller.
   * Gives its result; or, if it drives a run, `{ id }` as soon as that process owns the run.
   */
  call(operation: string, input: Record<string, unknown>, place?: CallPlace): Promise<unknown>;
  /** Reads the words that would follow the program's name. They must start a run or be `scheduled`, and be allowed to the caller. */
  readCommand(words: readonly string[]): Promise<RunCommand>;
  /** A target that fails is retried, and then only a warning. */
  notify(notice: Notice): Promise<void>;
}

export type { FieldOptions };

/** How an operation is offered as a command. */
export interface CommandOptions {
  /** Makes it a subcommand. The operation's name begins with the parent's: `scheduleAdd` is then `schedule add`. */
  readonly parent?: { readonly name: string; readonly description: string };
  /** Its heading in the list of commands. */
  readonly group?: string;
  /** Its place under that heading. A lower rank comes first, and a command without one comes last. */
  readonly rank?: number;
  /** The few fields that most people need. Their flags lead the help, in this order. */
  readonly mostUsed?: readonly string[];
  /** The fields that are given by position. Default: the `runField`. */
  readonly args?: readonly string[];
  /** Each without the program's name. */
  readonly examples?: readonly string[];
  /** Ctrl-C fires `signal` and does not end the process. With `finish`, that is the command's normal end. */
  readonly onInterrupt?: "abort" | "finish";
}

/** A new run, as far as its operation decides it. The id is made from `name`, unless the caller gives one. */
export type NewRunSpec = Pick<StartRequest, "kind" | "request" | "worktree" | "options"> & {
  readonly name?: string;
  /** An unfinished run of the same work. It is resumed instead, with these amendments, unless the caller gives another id. */
  readonly resumes?: { readonly id: string; readonly amendments?: Readonly<Record<string, unknown>> } | undefined;
};

/** Something that users can do. It has exactly one of `run`, `stream`, `start` and `drive`. */
export interface OperationDefinition<
  Name extends string = string,
  Schema extends z.ZodObject = z.ZodObject,
  Result = unknown,
  Context = OperationContext,
> {
  /** `cancelNode` gives the command `cancel-node`, the method `cancelNode` and the tool `dogged_cancel_node`. */
  readonly name: Name;
  /** Its first sentence stands in lists. */
  readonly description: string;
  /** Each field is a flag, and its description is the flag's help. */
  readonly input: Schema;
  /** Default: a person, a step and a chat. */
  readonly callers?: readonly Caller[];
  /** The field that names the run it is about. The operation gets the whole id, though callers may give a prefix or `last`. */
  readonly runField?: string;
  /** It changes nothing, so a host need not ask before it is called. */
  readonly readOnly?: boolean;
  /** It is refused while the config is broken. Default: if it has `start`, or its plugin has a `config`. */
  readonly needsConfig?: boolean;
  /** By name. A field of a nested object is named `outer.inner`. */
  readonly fields?: Readonly<Record<string, FieldOptions>>;
  /** With `false`, it has no command. */
  readonly command?: CommandOptions | false;
  /** What a model should know beyond the description. */
  readonly toolNote?: string;
  /** The only fields that the page may give. Default: all that hold no shell command. */
  readonly pageFields?: readonly string[];
  /** A switch, named like a field, that calls a `readOnly` operation instead, to show what this one would do. */
  readonly preview?: { readonly flag: string; readonly description: string; readonly operation: string };
  /** Fields that `resume` takes too. The run kind's `resume` gets those that were given, as `amendments`. */
  readonly amendable?: readonly string[];
  /** Gives JSON. Throw a `DoggedError` to refuse. */
  run?(input: z.output<Schema>, context: Context): Result | Promise<Result>;
  /** Gives results as they come, to a person or a program. */
  stream?(input: z.output<Schema>, context: Context): AsyncIterable<Result>;
  /** Says which run to start. The operation also takes `id`, `limits`, `labels`, `executor` and `detach`. */
  start?(input: z.output<Schema>, context: Context): NewRunSpec | Promise<NewRunSpec>;
  /** Starts or resumes a run through the runtime. The operation also takes `detach`. */
  drive?(input: z.output<Schema>, context: Context): Promise<RunHandle>;
  /** Lets a schedule call a `run` operation. It gives the input for a firing, or throws if a firing would be of no use. */
  scheduled?(input: Record<string, unknown>, context: Context): Record<string, unknown>;
  /** The result for people. Default: its `text`, the status of a run, or else its JSON. */
  render?(result: Result, input: z.input<Schema>, reader: Caller): Rendering;
  /** Whether a person has asked for a result in which no secret is masked. Chats and the page never get one. */
  isExact?(input: z.output<Schema>): boolean;
  /** Default: 0. */
  exitCode?(result: Result): number;
}

/** Returns its argument, with the types of the input and the result worked out. */
export function defineOperation<
  const Name extends string,
  Schema extends z.ZodObject,
  Result = RunView,
  Context = OperationContext,
  const Has extends keyof OperationDefinition = never,
>(
  definition: OperationDefinition<Name, Schema, Result, Context> & { readonly [Key in Has]: unknown },
): OperationDefinition<Name, Schema, Result, Context> & { readonly [Key in Has]: unknown } {
  return definition;
}
