import { z } from "zod";
import { type Usage, usageSchema } from "./usage.js";

/** Environment variables, like `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Tools are named as Claude Code or OpenCode names them. */
export const toolLimitsSchema = z.object({
  /** Built-in tools, MCP servers, their tools, and `external_directory`. */
  denied: z.array(z.string()),
  /** Those of `denied` without which the work must not start. */
  required: z.array(z.string()),
  /** The only MCP servers or tools that may be used, beside those of the request. Absent: any. */
  mcpTools: z.array(z.string()).optional(),
});
/** What a role denies beyond its access. */
export type ToolLimits = z.infer<typeof toolLimitsSchema>;

export const agentChoiceSchema = z.object({
  /** What the user calls it: a driver's name, or an entry of the config. */
  name: z.string(),
  driver: z.string(),
  model: z.string().optional(),
  /** The shell command of the `command` and `acp` drivers; for the others, the program to use instead of their own. */
  command: z.string().optional(),
  /** More arguments for the program. */
  args: z.array(z.string()).optional(),
  toolLimits: toolLimitsSchema.optional(),
});
/** Which agent to run, and how. It is stored in the journal, so it holds no secret. */
export type AgentChoice = z.infer<typeof agentChoiceSchema>;

export const conversationSchema = z.object({
  id: z.string(),
  /** The agent's own running totals when it last spoke, where it reports those instead of one call's usage. */
  totals: usageSchema.optional(),
});
export type Conversation = z.infer<typeof conversationSchema>;

export const mcpServerSchema = z.object({ command: z.string(), args: z.array(z.string()) });
export type McpServer = z.infer<typeof mcpServerSchema>;

export const agentRequestSchema = z.object({
  agent: agentChoiceSchema,
  prompt: z.string(),
  cwd: z.string(),
  systemPrompt: z.string().optional(),
  /** `write`: edit and run commands. `read-only`: change nothing, but use the MCP tools. `none`: no tools at all. */
  access: z.enum(["write", "read-only", "none"]),
  /** Directories outside `cwd` that a sandboxed agent is granted. */
  extraDirectories: z.array(z.string()).optional(),
  /** The conversation to continue; absent for a new one. */
  conversation: conversationSchema.optional(),
  mcpServers: z.record(z.string(), mcpServerSchema).optional(),
  /** The program is to compact `conversation`, and `prompt` says what to keep. The outcome is `ok` only if it did. */
  compact: z.boolean().optional(),
});
/** What one start of an agent program is asked to do. */
export type AgentRequest = z.infer<typeof agentRequestSchema>;

export const agentOutcomeSchema = z.enum([
  "ok",
  "rate-limit",
  "usage-limit",
  "auth",
  "unavailable",
  "network",
  "context-overflow",
  "output-limit",
  "empty-output",
  "invalid-output",
  "permission-denied",
  "timeout",
  "stalled",
  "crashed",
  "cancelled",
]);
export type AgentOutcome = z.infer<typeof agentOutcomeSchema>;

export const agentReportSchema = z.object({
  outcome: agentOutcomeSchema,
  /** The final message alone: nothing said earlier stands in for it. */
  text: z.string(),
  /** What this start spent, not the conversation's total. */
  usage: usageSchema,
  /** Absent if there is nothing to continue. */
  conversation: conversationSchema.optional(),
  /** In the agent's own words. */
  stopReason: z.string().optional(),
  error: z.string().optional(),
  /** When a rate or usage limit lifts, if the agent said so. Milliseconds since the Unix epoch. */
  retryAt: z.number().optional(),
  /** Trying again cannot help: the program did not start, or refused its arguments or its model. */
  permanent: z.boolean().optional(),
});
/** What a driver reads from one start of its program. */
export type AgentReport = z.infer<typeof agentReportSchema>;

/** What a reader makes of a line of output, while the agent works. */
export type AgentEvent =
  /** A piece of what the agent says. */
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "tool-started"; readonly id: string; readonly name: string; readonly detail: string }
  | { readonly type: "tool-finished"; readonly id: string; readonly ok: boolean }
  /** Spent since the previous `usage` event. A cost below zero corrects an estimate. */
  | { readonly type: "usage"; readonly usage: Usage }
  /** The model has finished one reply and its tool calls: the unit of a call's `maxTurns`. */
  | { readonly type: "model-turn" }
  /** Worth showing, and not part of the answer: a retry, a compaction. */
  | { readonly type: "notice"; readonly text: string };

/** What a driver's program can do. Work that depends on more is refused before it starts. */
export interface AgentCapabilities {
  readonly model: boolean;
  /** The program itself enforces `access: "read-only"`. */
  readonly readOnly: boolean;
  /** The program itself enforces `access: "none"`. */
  readonly noTools: boolean;
  readonly conversation: boolean;
  readonly mcp: boolean;
  /** It takes a request with `compact`. */
  readonly compaction?: boolean;
  /** `live`: while the call runs. `final`: when it ends. */
  readonly tokens: "live" | "final" | "none";
  readonly cost: "live" | "final" | "none";
  /** Tool calls are announced when they start, so silence outside one means a dead stream. */
  readonly toolEvents: boolean;
  /** It emits `model-turn`, so `maxTurns` can be enforced. */
  readonly modelTurns: boolean;
}

/** What a driver is given for one start of its program. */
export interface DriverContext {
  /** A private, existing directory for the driver's own files. It outlives the process. */
  readonly directory: string;
  readonly env: Environment;
  /** A UUID that is the same each time this start is described, for programs that let the caller name a conversation. */
  readonly conversationId: string;
  /** The program will start inside a sandbox that enforces the request's `access`, and in which its own cannot start. */
  readonly confined?: boolean;
}

/** A folder of an agent's own. Its entries are read-only in a sandbox, and new ones are lost, unless they are named here. */
export interface AgentFolder {
  readonly path: string;
  /** Entries that it writes to and needs again, such as its conversations. A folder's name ends in a slash. */
  readonly state?: readonly string[];
  /** The whole folder is state, as that of a database must be. */
  readonly isState?: boolean;
  /** Files that hold its sign-in. It may write to them, and no other process may read them. */
  readonly signIn?: readonly string[];
  /** Entries that it writes to and can make again, as patterns. It gets its own, and never sees the user's. */
  readonly scratch?: readonly string[];
}

/** What an agent's program needs from a sandbox, beyond the folders of its step. */
export interface SandboxNeeds {
  /** Its provider, each as `host`, `*.domain` or `host:port`. */
  readonly hosts?: readonly string[];
  /** The variables that hold its keys. */
  readonly keys?: readonly string[];
  readonly folders?: readonly AgentFolder[];
  /** Its settings and hooks outside `folders`, which no process may change: absolute, or from a checkout. A folder ends in a slash. */
  readonly settings?: readonly string[];
  /** It would have started a sandbox of its own. */
  readonly hasOwnSandbox?: boolean;
  /** Why no sandbox can hold it, with the fix. */
  readonly refusal?: { readonly message: string; readonly hint: string };
}

/** How to start an agent's program. */
export interface AgentLaunch {
  readonly program: string;
  readonly args: readonly string[];
  /** Added to the context's environment. */
  readonly env?: Environment;
  /** Written to the program, and then its stdin is closed. */
  readonly stdin: string;
}

/** How an agent's process ended. */
export interface AgentExit {
  /** Both are `null` where the exit status was lost. */
  readonly code: number | null;
  readonly signal: string | null;
  /** The end of it. */
  readonly stderr: string;
  /** Milliseconds since the Unix epoch. */
  readonly endedAt: number;
}

/** Reads one process's stdout. Pure: the same lines give the same report. It never throws, and its memory is bounded. */
export interface AgentReader {
  /** One line, without its line ending. */
  read(line: string): readonly AgentEvent[];
  /** Whether the lines so far end with the program's closing event. If the program then lingers, the host ends it. */
  isClosed?(): boolean;
  /** How long it may linger, where it may yet open again by itself. Default: a few seconds. */
  lingerMs?(): number | undefined;
  /** Asked after a timeout: why the time was lost through no fault of the agent's, if it was. It then costs no failure. */
  excuseTimeout?(timeoutMs: number): string | undefined;
  /** For a program that says only on stderr that it is stuck: one line of that, in no fixed order with `read`. */
  readError?(line: string): readonly AgentEvent[];
  /** Also called after the host has ended the process, for the usage and the conversation. */
  finish(exit: AgentExit): AgentReport;
}

export interface AgentVersions {
  /** Asks the program. `undefined` if it does not say. */
  find(agent: AgentChoice, env: Environment, cwd: string): Promise<string | undefined>;
  /** What is known not to work with a version. A driver that has this is asked before a run, which a `fatal` one stops. */
  faults?(version: string): readonly { message: string; hint: string; fatal: boolean }[];
}

export interface EpilogueContext extends Pick<DriverContext, "directory"> {
  readonly env?: Environment;
  /** When the process ran, and the file that has its output. */
  readonly ended?: { readonly startedAt: number; readonly endedAt: number; readonly stdout: string };
}

/** Knows one agent program's arguments and output. The host starts, watches and ends the process. */
export interface AgentDriver {
  readonly name: string;
  readonly capabilities: AgentCapabilities;
  /** Why this agent cannot be started here, with the fix; `undefined` if it can. It never runs the program. */
  unavailable(
    agent: AgentChoice,
    env: Environment,
    cwd: string,
  ): Promise<{ message: string; hint: string } | undefined>;
  readonly versions?: AgentVersions | undefined;
  /** What the user's set-up keeps this agent from doing, with the fix. A run warns of it at its start. */
  cautions?(agent: AgentChoice, env: Environment, cwd: string, confined?: boolean): Promise<readonly string[]>;
  /** Whether `launch` keeps this one of `agent.toolLimits.denied` from the agent. `mcp__*` stands for `mcpTools`. */
  canDeny?(tool: string): boolean;
  /** Default: nothing. It reads the user's set-up, and never runs the program. */
  sandboxNeeds?(agent: AgentChoice, env: Environment, cwd: string): Promise<SandboxNeeds>;
  launch(request: AgentRequest, context: DriverContext): Promise<AgentLaunch>;
  reader(request: AgentRequest, context: Pick<DriverContext, "conversationId">): AgentReader;
  /**
   * For what a program tells only in a file: more lines for the reader, once the process has ended. They bear on the
   * report alone. The file may be missing or torn.
   */
  epilogue?(context: EpilogueContext): Promise<readonly string[]>;
}

/** @deprecated Use `DriverContext`. */
export type LaunchSite = DriverContext;
