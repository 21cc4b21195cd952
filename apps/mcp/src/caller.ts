type Environment = Readonly<Record<string, string | undefined>>;

export interface Connection {
  /** The client's name for itself. */
  readonly client: string | undefined;
  /** Unique to this connection. */
  readonly id: string;
  readonly env: Environment;
  /** The user's choice of chat. */
  readonly chat: string | undefined;
}

export interface Caller {
  readonly chat: string;
  /** Set where the chat ends with the connection, so that a request repeated after a reconnect is still known. */
  readonly requestScope?: string | undefined;
  /** The driver for the client's own program. */
  readonly agent?: string | undefined;
}

const AGENTS = new Map([
  ["claude-code", "claude"],
  ["codex-mcp-client", "codex"],
]);

/** MCP has no notion of a chat. Codex names its thread in each call, and Claude Code its session in the environment. */
export function callerOf({ client = "", id, env, chat }: Connection, meta: Record<string, unknown> = {}): Caller {
  const agent = AGENTS.get(client);
  if (chat) return { chat: `mcp:${chat}`, agent };
  // Other clients may only have inherited the variable.
  const session = agent === "claude" ? env.CLAUDE_CODE_SESSION_ID : agent === "codex" ? meta.threadId : undefined;
  if (typeof session === "string" && session !== "") return { chat: `${agent}:${session}`, agent };
  return { chat: `mcp:${id}`, requestScope: `mcp:${client}`, agent };
}
