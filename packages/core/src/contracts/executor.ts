import type { Clock } from "@dogged/system";
import type { Snapshots, TreePair } from "@dogged/workspace";
import { z } from "zod";
import {
  type AgentDriver,
  type AgentEvent,
  agentReportSchema,
  agentRequestSchema,
  type Environment,
} from "./driver.js";

export const agentCallSchema = agentRequestSchema.extend({
  /** Added to the environment. */
  env: z.record(z.string(), z.string()).optional(),
  timeoutMs: z.number(),
  /** The longest silence outside a tool call, and inside one. Only for drivers with `toolEvents`. */
  idleTimeoutMs: z.number().optional(),
  toolTimeoutMs: z.number().optional(),
  /** After this many model turns the agent is asked to wrap up, and has `graceTurns` more to do so. */
  maxTurns: z.number().optional(),
  graceTurns: z.number().optional(),
  /** A JSON Schema that the answer must match. One repair is attempted. */
  schema: z.record(z.string(), z.unknown()).optional(),
  /** What the call may spend before it is ended, where usage streams. */
  allowance: z.object({ tokens: z.number().optional(), cost: z.number().optional() }).optional(),
  /** Run without taking one of the machine's worker slots. */
  outsideCap: z.boolean().optional(),
  /** For an executor that `setsUpWorktrees`: the shell command that makes its checkout ready, in place of the usual one. */
  setup: z.string().optional(),
  /** Told to launch wrappers: further folders of this machine that its processes write to. */
  writesTo: z.array(z.string()).optional(),
});
/** A request to an agent, with the limits that its executor enforces. */
export type AgentCall = z.infer<typeof agentCallSchema>;

export const agentResultSchema = agentReportSchema.extend({
  /** The answer, parsed and checked against the call's schema. */
  structured: z.unknown().optional(),
  /** Why the host ended the process. `lost`: its keeper died, the machine restarted, or its work could not be brought back. */
  endedBy: z.enum(["abort", "timeout", "idle-timeout", "tool-timeout", "max-turns", "allowance", "lost"]).optional(),
  /** Calls by tool name. */
  toolCalls: z.record(z.string(), z.number()),
  /** The end of it. */
  stderr: z.string(),
  startedAt: z.number(),
  /** No process of the call ran after this time. */
  endedAt: z.number(),
  /** See `durationOf`. */
  workedMs: z.number().optional(),
});
/** What came of an agent call, over all the starts of its program. */
export type AgentResult = z.infer<typeof agentResultSchema>;

/** A process that is about to be started. */
export interface ProcessLaunch {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** Its whole environment. */
  readonly env: Environment;
}

const purposeSchema = z.enum(["check", "setup", "command"]);
/** Why a shell command is run: to judge work, to make a worktree ready, or as work of its own. */
export type CommandPurpose = z.infer<typeof purposeSchema>;

export const commandCallSchema = agentCallSchema
  .pick({ cwd: true, env: true, timeoutMs: true, setup: true, writesTo: true })
  .extend({
    /** Run with `sh`, with an empty stdin. */
    command: z.string(),
    /** Told to launch wrappers. Default: `command`. */
    purpose: purposeSchema.optional(),
    /** It is a hidden check, so it may read the files of those. */
    hidden: z.boolean().optional(),
  });
/** A shell command for an executor. */
export type CommandCall = z.infer<typeof commandCallSchema>;

export const commandResultSchema = z.object({
  /** `exited` covers any exit code, and death by a signal that was not ours. */
  outcome: z.enum(["exited", "timeout", "cancelled", "lost", "not-started"]),
  exitCode: z.number().nullable(),
  signal: z.string().nullable(),
  /** The useful part of each stream, bounded, without escape sequences or secrets. */
  stdout: z.string(),
  stderr: z.string(),
  /** Why it was `lost`, where the executor knows. `permanent`: running it again would end the same way. */
  loss: z.object({ reason: z.string(), permanent: z.boolean() }).optional(),
  startedAt: z.number(),
  endedAt: z.number(),
  workedMs: z.number().optional(),
});
/** How a shell command ended. */
export type CommandResult = z.infer<typeof commandResultSchema>;

export type Timed = Pick<CommandResult, "startedAt" | "endedAt" | "workedMs">;

/** How long a call worked, without sleep, suspension or a change of the clock if its executor could tell. */
export const durationOf = ({ startedAt, endedAt, workedMs }: Timed): number =>
  workedMs ?? Math.max(0, endedAt - startedAt);

export type Activity =
  | AgentEvent
  | { readonly type: "queued"; readonly cap: number }
  /** Where a remote call is and what it is doing, in one line. `status` shows the latest. */
  | { readonly type: "whereabouts"; readonly text: string };

/** What an executor needs to run a call on another machine, and to bring its work back. */
export interface CallOrigin {
  /** Together these name the call among those of all machines, for all time. */
  readonly run: string;
  readonly step: string;
  readonly attempt: number;
  readonly call: string;
  /** The checkout that the call works on, and the run's artifact folder. `cwd` lies in one of them. */
  readonly workspace: Snapshots;
  readonly artifacts: Snapshots;
  /** The run's workspace, of which `workspace` may be a worktree. */
  readonly root: string;
  /** The shell command that makes a new checkout ready, unless the call has its own, and the time that either may take. */
  readonly setup: { readonly command: string | undefined; readonly timeoutMs: number };
  /** Files of the workspace that must not leave this machine. */
  readonly withheld: readonly string[];
  /** Runs a snapshot or a merge while no other is under way in that folder. */
  inTurn<Value>(folder: Snapshots, work: () => Promise<Value>): Promise<Value>;
  warn(message: string): void;
}

/** Looks at the files as a step's work begins and ends. */
export interface Witness {
  /** Awaited right before a process starts in `directory`. Gives what its keeper runs if nobody is there to call `end`. */
  begin(directory: string): Promise<{ readonly script: string; readonly args: readonly string[] }>;
  /** Awaited last before that start. `true`: `begin` was out of date and has been done again, which is not on disk yet. */
  renew(directory: string): Promise<boolean>;
  end(directory: string): Promise<void>;
  /** For work that has no keeper here. It lasts until the step's guard is closed. */
  beginInPlace(): Promise<void>;
  /** Tells of work from another machine that is being merged into the files. */
  arrived(work: TreePair): void;
}

export const wrappingSchema = z.object({
  wrappers: z.array(z.object({ name: z.string(), settings: z.unknown().optional() })),
  run: z.object({
    id: z.string(),
    kind: z.string(),
    labels: z.record(z.string(), z.string()),
    extended: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
  }),
  runId: z.string(),
  step: z.string(),
  /** The rule that an agent is told, if they confine it. */
  confinement: z.string().optional(),
  /** What the call is not to read: absolute, or from a checkout. */
  hidden: z.array(z.string()),
});
/** The launch wrappers of one call, as data that another machine can give to `launchWrapping`. */
export type Wrapping = z.infer<typeof wrappingSchema>;

/** What an executor is given for one call. */
export interface CallContext {
  /** Names this call for all time: a second call with the same directory adopts or collects the first. */
  readonly directory: string;
  readonly env: Environment;
  /** The run's secret arguments, to be masked as the secrets of `env` are. No process is given them. */
  readonly secrets?: Environment | undefined;
  /** Aborting ends the processes; the call then resolves as `cancelled`. If nothing was started yet, nothing is. */
  readonly signal: AbortSignal;
  /** Rejects once the caller no longer owns the run. From then on nothing is started or signalled, and the call rejects. */
  assertOwner(): Promise<void>;
  /** Fires when ownership is lost: the call stops watching, leaves its processes to the successor, and rejects. */
  readonly deposed: AbortSignal;
  /** For an agent: awaited once it has a worker slot, before its first process starts; not when the call is adopted. */
  beforeStart?(): Promise<void>;
  /** Given to an executor that `witnesses`. */
  readonly witness?: Pick<Witness, "begin" | "renew" | "end"> | undefined;
  /** Given to an executor that `copiesFiles`. */
  readonly origin?: CallOrigin | undefined;
  /**
   * Given if launch wrappers apply to the run. Await it before each process starts, and start what it gives; if it
   * rejects, so does the call. `directory` is the process's own, and `writes` the executor's folders that it writes to.
   */
  wrapLaunch?(launch: ProcessLaunch, process: { directory: string; writes: readonly string[] }): Promise<ProcessLaunch>;
  /** Given with `wrapLaunch`. */
  readonly wrapping?: Wrapping | undefined;
  /** Await it once the process in `directory` has ended, before the witness is told. `late`: that may be long ago. */
  afterProcess?(directory: string, late: boolean): Promise<void>;
  /** Never throws. */
  onActivity(activity: Activity): void;
}

/** Runs agents and commands somewhere. Whatever the agent or command does is a result, not a rejection. */
export interface Executor {
  /** It tells a context's witness of each process. Otherwise the files are looked at around the whole call. */
  readonly witnesses?: boolean;
  agent(call: AgentCall, driver: AgentDriver, context: CallContext): Promise<AgentResult>;
  command(call: CommandCall, context: CallContext): Promise<CommandResult>;
  /** Lets go of what it holds. Processes that still run are left running. */
  close(): Promise<void>;
}

/** What a run stores for its executor, so that any later process finds the same machines. Never a secret. */
export type Remembered = Readonly<Record<string, string>>;

/** What an executor is created with, once for each owner of a run. */
export interface ExecutorOptions {
  /** The user's state directory. */
  readonly home: string;
  /** The most agents that may run at once, over all processes that share `home`. */
  readonly maxWorkers: number;
  readonly clock: Clock;
  readonly remembered?: Remembered | undefined;
}

/** How an executor's calls differ from processes that are started here. Each default is the local executor's, but for `wrapsLaunches`. */
export interface ExecutorAbilities {
  /** Its calls work on a copy of the files. They get an `origin`, and untracked files are withheld. Default: false. */
  readonly copiesFiles: boolean;
  /** It runs a worktree's set-up command itself, where the calls run, so dependencies are not looked for here. Default: false. */
  readonly setsUpWorktrees: boolean;
  /** It limits its own workers, so this machine's cap does not hold calls back. Default: false. */
  readonly limitsWorkers: boolean;
  /** Agent programs are installed where the calls run, and are not looked for here. Default: false. */
  readonly providesAgents: boolean;
  /** A call can continue the conversation of an earlier one. Default: true. */
  readonly keepsConversations: boolean;
  /** Its agents can start this machine's MCP servers. Default: true. */
  readonly reachesMcpServers: boolean;
  /** It passes each process through its call's `wrapLaunch`, or has another machine apply its `wrapping`. Default: false. */
  readonly wrapsLaunches: boolean;
}

/** A way of running calls, which a run chooses by its name. */
export interface ExecutorKind {
  readonly name: string;
  readonly abilities?: Partial<ExecutorAbilities> | undefined;
  /** Short for the abilities of another machine: the opposite of each default but `wrapsLaunches`. `abilities` overrides it. */
  readonly remote?: boolean | undefined;
  /** Awaited before a run starts or resumes. What it throws leaves the run as it was. */
  check?(remembered?: Remembered): Promise<void>;
  /** What a new run is to store. `earlier` is what the run that it reruns has stored. */
  remember?(earlier?: Remembered): Promise<Remembered>;
  create(options: ExecutorOptions): Executor | Promise<Executor>;
}

/** @deprecated Use `CallContext`. */
export type CallSite = CallContext;
