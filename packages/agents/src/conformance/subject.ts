import type { AgentChoice, AgentDriver, AgentEvent, AgentExit, AgentReport, AgentRequest } from "@dogged/core";

/** What the real program printed once, and what that means. */
export interface Recording {
  readonly name: string;
  readonly stdout: string;
  /** Default: exit code 0, and nothing on stderr. */
  readonly exit?: Partial<AgentExit>;
  /** Default: a new conversation that may write. */
  readonly request?: Partial<AgentRequest>;
  /** The fields that the report must have. `undefined` means that a field is absent. */
  readonly expected: Pick<AgentReport, "outcome"> & Partial<AgentReport>;
}

export interface ConformanceSubject {
  readonly driver: AgentDriver;
  /** One at least must be `ok`, and should call a tool. */
  readonly recordings: readonly Recording[];
  /** The user's settings, by path below their home directory, where the driver reads any. */
  readonly homeFiles?: Readonly<Record<string, string>>;
}

export interface ConformanceCase {
  readonly name: string;
  /** Rejects if the driver breaks the rule. */
  run(): Promise<void>;
}

export const CONVERSATION_ID = "7d3f0c52-9a41-4c7e-8b16-2f5e6d9a0b37";

export function choiceOf({ name }: AgentDriver): AgentChoice {
  return { name, driver: name, command: "./the-agent" };
}

export function requestOf(driver: AgentDriver, changes: Partial<AgentRequest> = {}): AgentRequest {
  return { agent: choiceOf(driver), prompt: "Do the task.", cwd: "/project", access: "write", ...changes };
}

/** Gives a recording to a new reader. */
export function replay(
  driver: AgentDriver,
  { stdout, exit, request }: Pick<Recording, "stdout" | "exit" | "request">,
): { events: AgentEvent[]; report: AgentReport } {
  const reader = driver.reader(requestOf(driver, request), { conversationId: CONVERSATION_ID });
  const lines = stdout === "" ? [] : stdout.replace(/\r?\n$/, "").split(/\r?\n/);
  const events = lines.flatMap((line) => reader.read(line));
  return { events, report: reader.finish({ code: 0, signal: null, stderr: "", endedAt: 0, ...exit }) };
}
