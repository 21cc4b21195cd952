// The part of pi's extension API that is used here. pi's own package needs a newer Node than this repository does.

export interface PiUi {
  select(title: string, options: string[], settings: { signal: AbortSignal }): Promise<string | undefined>;
  notify(message: string, type: "info" | "warning" | "error"): void;
  setWidget(key: string, lines: string[] | undefined): void;
}

export interface PiEntry {
  readonly type: string;
  readonly customType?: string;
  readonly details?: { readonly key?: unknown } | null;
}

export interface PiContext {
  readonly ui: PiUi;
  readonly hasUI: boolean;
  readonly cwd: string;
  readonly model: { readonly provider: string; readonly id: string } | undefined;
  readonly sessionManager: { getSessionId(): string; getEntries(): readonly PiEntry[] };
  isIdle(): boolean;
  isProjectTrusted?(): boolean;
}

export interface PiToolResult {
  readonly content: { type: "text"; text: string }[];
  readonly details: unknown;
  readonly isError?: boolean | undefined;
}

export interface PiTool {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  readonly parameters: object;
  readonly annotations: { readOnlyHint: boolean };
  execute(
    callId: string,
    args: unknown,
    signal: AbortSignal | undefined,
    onUpdate: ((partial: PiToolResult) => void) | undefined,
    context: PiContext,
  ): Promise<PiToolResult>;
}

export interface PiCommand {
  readonly description: string;
  getArgumentCompletions?(prefix: string): { value: string; label: string }[];
  handler(args: string, context: PiContext): Promise<void>;
}

export interface Pi {
  on(
    event: "session_start" | "session_shutdown" | "agent_settled" | "turn_start" | "input",
    handler: (event: { streamingBehavior?: "steer" | "followUp" }, context: PiContext) => void | Promise<void>,
  ): void;
  registerTool(tool: PiTool): void;
  registerCommand(name: string, command: PiCommand): void;
  sendMessage(
    message: { customType: string; content: string; display: boolean; details?: unknown },
    options: { triggerTurn: boolean },
  ): void;
  appendEntry(customType: string): void;
}

/** Marks Dogged's entries in a session, and names its widget. */
export const DOGGED = "dogged";
