import type { Finding, Limits, Review, Usage } from "@dogged/core";
import type { z } from "zod";

export type JsonSchema = Readonly<Record<string, unknown>>;
export type Schema = z.core.$ZodType | JsonSchema;
/** The type of `structured`. */
export type Structured<Given> = Given extends z.core.$ZodType ? z.output<Given> : unknown;
/** Milliseconds, or text such as `90s` or `1h30m`. */
export type Duration = number | string;

export interface AgentOptions<Given extends Schema | undefined = undefined> {
  readonly prompt: string;
  readonly role?: string | undefined;
  /** Default: the run's. */
  readonly agent?: string | undefined;
  readonly model?: string | undefined;
  readonly systemPrompt?: string | undefined;
  /** Files that the agent is given. If someone else changes one, a resume makes the call again. */
  readonly inputs?: readonly string[] | undefined;
  readonly skills?: readonly string[] | undefined;
  /** Path patterns, added to the config's. The agent's changes there are undone, unless `allowEdit` names them. */
  readonly protect?: readonly string[] | undefined;
  readonly allowEdit?: readonly string[] | undefined;
  readonly readOnly?: boolean | undefined;
  readonly disableTools?: boolean | undefined;
  /** After this many model turns the agent is asked to wrap up, and has `graceTurns` more. */
  readonly maxTurns?: number | undefined;
  readonly graceTurns?: number | undefined;
  readonly schema?: Given;
  /** Work in a git worktree, and merge the changes back if the call succeeds. */
  readonly worktree?: boolean | undefined;
  /** What people see. Changing it does not make the call again. */
  readonly description?: string | undefined;
}

export interface CallFacts {
  readonly text: string;
  readonly usage: Usage;
  readonly durationMs: number;
  /** The file that holds the answer. Absent if there was none. */
  readonly artifactPath?: string;
  /** The paths that changed in the workspace, or in the call's worktree, while it ran. */
  readonly changedFiles: string[];
  /** The protected files that it changed, and that were put back. */
  readonly undone?: readonly string[];
  /** The file that holds the changes that stay, as a patch. */
  readonly patchPath?: string;
}

export type AgentResult<Value = unknown> = CallFacts &
  (
    | { readonly ok: true; readonly structured: Value; readonly error?: undefined }
    | { readonly ok: false; readonly structured?: undefined; readonly error: string }
  );

export interface ReviewOptions
  extends Omit<AgentOptions, "schema" | "worktree" | "readOnly" | "protect" | "allowEdit"> {
  readonly subject?: Review["subject"] | undefined;
}

/** `ok` says that a verdict was given. Without one, `verdict` is `request-changes`. */
export interface ReviewResult extends CallFacts, Review {
  readonly ok: boolean;
  readonly approved: boolean;
  readonly error?: string;
}

export interface RunOptions {
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Default: `--check-timeout`. */
  readonly timeout?: Duration | undefined;
  /** Also fail if an earlier line does, or the left side of a pipe such as `| tail`. */
  readonly strict?: boolean | undefined;
  readonly worktree?: boolean | undefined;
  readonly description?: string | undefined;
}

/** `text` is stdout without its final newline. */
export interface RunResult extends CallFacts {
  readonly ok: boolean;
  readonly exitCode: number | null;
  /** The useful part of each stream, with secrets masked: fit for a prompt. */
  readonly stdout: string;
  readonly stderr: string;
  /** `text` is not all of stdout. */
  readonly truncated: boolean;
  readonly error?: string;
}

/** One item may stand alone. */
type Texts = string | readonly string[] | undefined;

export interface GoalOptions
  extends Pick<AgentOptions, "agent" | "model" | "role" | "skills" | "worktree" | "description"> {
  readonly objective: string;
  readonly checks?: Texts;
  readonly hiddenChecks?: Texts;
  readonly testReports?: Texts;
  readonly specs?: Texts;
  /** The same four, by the names of their flags. */
  readonly check?: Texts;
  readonly hiddenCheck?: Texts;
  readonly testReport?: Texts;
  readonly spec?: Texts;
  readonly allowFailing?: Texts;
  readonly passes?: number | undefined;
  readonly requireNewTest?: boolean | undefined;
  /** If the verdict has concerns, the call waits for a person's approval. */
  readonly strict?: boolean | undefined;
  readonly ifFailing?: boolean | undefined;
  readonly protect?: Texts;
  readonly allowEdit?: Texts;
  readonly readOnly?: boolean | undefined;
  readonly judge?: boolean | undefined;
  readonly judgeAgent?: string | undefined;
  readonly judgeModel?: string | undefined;
  readonly checkDir?: string | undefined;
  readonly fresh?: boolean | undefined;
  readonly compactEvery?: number | undefined;
  readonly name?: string | undefined;
  readonly limits?: Limits | undefined;
}

export interface GoalResult {
  readonly ok: boolean;
  /** The goal's own run, for `dogged status` and `dogged logs`. */
  readonly runId?: string;
  readonly status: string;
  readonly reason?: string;
  readonly turns: number;
  /** Where a person should look, even if it is `ok`. They are the script's own concerns too. */
  readonly concerns: Finding[];
  readonly usage: Usage;
  readonly changedFiles: string[];
  readonly error?: string;
}

export interface ApprovalResult {
  readonly approved: boolean;
  readonly comment?: string;
}

export interface Reply {
  /** What `mail` returned. */
  readonly id: string;
  readonly from: string;
  readonly text: string;
}

export interface RetryOptions<Result> {
  /** Default: 3. */
  readonly attempts?: number | undefined;
  /** Added to the prompt of a later attempt's first agent call. A function gets the last result, or what was thrown. */
  readonly feedback?: string | ((result: Result | undefined, thrown: unknown) => string) | undefined;
}

/** In tokens. On a resume it reads as it did at the same point before, so a loop on it takes the same path. */
export interface Budget {
  /** `--max-tokens`, or `Infinity`. */
  readonly total: number;
  spent(): number;
  remaining(): number;
}

export type PlanName = "fix" | "feature" | "review" | "research";

/** Fit to be passed to `agent`. */
export interface PlanStep {
  readonly description: string;
  readonly role: string;
  readonly prompt: string;
}

export type Stage<From, Item, To> = (previous: From, item: Item, index: number) => To | Promise<To>;

/** What a script is given. Its methods may be taken apart: `async ({ agent, run }) => …`. */
export interface Context {
  /** A failure of the agent is a result. It rejects only for a mistake in the options. */
  agent<Given extends Schema | undefined = undefined>(
    options: AgentOptions<Given> | string,
  ): Promise<AgentResult<Structured<Given>>>;
  /** A read-only agent call, in the role `reviewer` by default, that ends in a verdict. */
  review(options: ReviewOptions | string): Promise<ReviewResult>;
  /** Runs a command with `sh` in the workspace. Pass values through `env`, not as shell text. */
  run(command: string, options?: RunOptions): Promise<RunResult>;
  /** Keeps an agent at work until the checks pass. */
  goal(options: GoalOptions): Promise<GoalResult>;
  /**
   * Waits for `dogged approve` or `dogged reject`, and asks again if the files have changed since they were shown. The
   * runner exits if there is nothing else to do.
   */
  approval(message: string): Promise<ApprovalResult>;
  /** A resume waits only for what is left of the time. */
  sleep(duration: Duration): Promise<void>;
  now(): number;
  random(): number;
  /** Runs `work` once, and records its JSON value or its error. It cannot use `ctx`, apart from `vars`. */
  step<Value>(name: string, work: (signal: AbortSignal) => Value | Promise<Value>): Promise<Value>;

  /** The results in the items' order. If `each` throws, the other items still run, and then the first error is thrown. */
  fanOut<Item, Result>(
    items: Iterable<Item>,
    limit: number,
    each: (item: Item, index: number) => Result | Promise<Result>,
  ): Promise<Result[]>;
  /** Takes each item through the stages at its own pace. An item whose stage throws gives `null`. */
  pipeline<Item, A>(items: Iterable<Item>, a: Stage<Item, Item, A>): Promise<(A | null)[]>;
  pipeline<Item, A, B>(items: Iterable<Item>, a: Stage<Item, Item, A>, b: Stage<A, Item, B>): Promise<(B | null)[]>;
  pipeline<Item, A, B, C>(
    items: Iterable<Item>,
    a: Stage<Item, Item, A>,
    b: Stage<A, Item, B>,
    c: Stage<B, Item, C>,
  ): Promise<(C | null)[]>;
  pipeline<Item, A, B, C, D>(
    items: Iterable<Item>,
    a: Stage<Item, Item, A>,
    b: Stage<A, Item, B>,
    c: Stage<B, Item, C>,
    d: Stage<C, Item, D>,
  ): Promise<(D | null)[]>;
  pipeline<Item>(items: Iterable<Item>, ...stages: Stage<unknown, Item, unknown>[]): Promise<unknown[]>;
  /** Tries again after a throw, or a result whose `ok` is false. The last outcome is passed on as it came. */
  retry<Result>(call: (attempt: number) => Result | Promise<Result>, options?: RetryOptions<Result>): Promise<Result>;
  retry<Given extends Schema | undefined = undefined>(
    call: AgentOptions<Given>,
    options?: RetryOptions<AgentResult<Structured<Given>>>,
  ): Promise<AgentResult<Structured<Given>>>;

  /** Puts a question to `"user"`, to the run's `"agent"`, or to an agent in the named role. Returns its id. */
  mail(to: string, body: string): string;
  /** The replies in the order of `ids`: all of them, or those that came in time. */
  gatherReplies(ids: readonly string[], timeout?: Duration): Promise<Reply[]>;
  renderTemplate(name: PlanName, values: { readonly task: string }): PlanStep[];

  phase(name: string): void;
  log(...parts: unknown[]): void;
  /** The run's result, unless the script returns one. It is kept if the script then fails. */
  setResult(result: unknown): void;
  /** JSON that outlives the runner: a resumed script starts with what was last stored here. */
  readonly vars: Record<string, unknown>;
  readonly args: Readonly<Record<string, string>>;
  readonly budget: Budget;
  /** Fires when the script is given up: on pause, on cancel and at a limit. */
  readonly signal: AbortSignal;
  readonly cwd: string;
  readonly runId: string;
}

/** A script's default export. */
export type Script = (ctx: Context) => unknown;
