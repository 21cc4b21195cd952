import { randomUUID } from "node:crypto";
import { createOpencodeClient } from "@opencode-ai/sdk/client";

export interface MockPart {
  id: string;
  type: string;
  text?: string;
  [field: string]: unknown;
}
export interface MockMessage {
  info: { id: string; role: string; time: { completed?: number }; [field: string]: unknown };
  parts: MockPart[];
}
export interface SentPrompt {
  session: string;
  messageID: string;
  agent?: string;
  model?: { providerID: string; modelID: string };
  variant?: string;
  noReply?: boolean;
  parts: MockPart[];
}
export interface MockSession {
  id: string;
  directory: string;
  [field: string]: unknown;
}

const id = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const TOKENS = { input: 80, output: 10, reasoning: 0, cache: { read: 20, write: 0 } };
const ABORTED = { name: "MessageAbortedError", data: { message: "Aborted" } };

/** OpenCode's server in memory, behind the real client. No model runs: a test plays each reply. */
export class MockHost {
  readonly sessions = new Map<string, MockSession>();
  readonly history = new Map<string, MockMessage[]>();
  readonly statuses: Record<string, object> = {};
  readonly prompts: SentPrompt[] = [];
  readonly aborts: string[] = [];
  readonly permissions: { id: string; sessionID: string; permission: string; patterns: string[] }[] = [];
  readonly questions: { id: string; sessionID: string; questions: object[] }[] = [];
  readonly compactions: string[] = [];
  readonly answers: { reply: string }[] = [];
  readonly toasts: string[] = [];
  readonly listeners = new Set<(event: unknown) => void>();
  /** Requests whose path matches are answered with a 500. */
  failing: RegExp | undefined;
  /** What becomes of a prompt that is accepted. */
  takes: "starts" | "stores" | "drops" = "starts";
  onTurn: ((prompt: SentPrompt) => unknown) | undefined;

  readonly client = createOpencodeClient({
    baseUrl: "http://mock.invalid",
    fetch: async (request: Request) => {
      const url = new URL(request.url);
      const text = await request.text();
      if (this.failing?.test(url.pathname)) return Response.json({ name: "UnknownError" }, { status: 500 });
      const answer = this.route(`${request.method} ${url.pathname}`, url.searchParams, text && JSON.parse(text));
      return answer === undefined ? Response.json({ name: "NotFoundError" }, { status: 404 }) : Response.json(answer);
    },
  });

  open(fields: Omit<MockSession, "id"> & { directory: string }): string {
    const session = { id: id("ses"), ...fields };
    this.sessions.set(session.id, session);
    this.history.set(session.id, []);
    this.emit("session.created", session.id, { info: session });
    return session.id;
  }

  emit(type: string, sessionID: string, properties: object = {}): void {
    for (const listener of this.listeners) listener({ type, properties: { sessionID, ...properties } });
  }

  messages(session: string): MockMessage[] {
    return this.history.get(session) ?? [];
  }

  /** The prompts that a session was sent. */
  sent(session: string): SentPrompt[] {
    return this.prompts.filter((prompt) => prompt.session === session);
  }

  busy(session: string, status: object = { type: "busy" }): void {
    this.statuses[session] = status;
    this.emit("session.status", session, { status });
  }

  idle(session: string): void {
    delete this.statuses[session];
    this.emit("session.status", session, { status: { type: "idle" } });
    this.emit("session.idle", session);
  }

  /** A user message that the plugin did not send. */
  user(session: string, part: Omit<MockPart, "id">): void {
    const parts = [{ id: id("prt"), type: "text", ...part }];
    this.messages(session).push({ info: { id: id("msg"), role: "user", time: {} }, parts });
  }

  /** A reply to the latest user message. It is complete unless `info` says otherwise. */
  reply(session: string, parts: object[], info: object = {}): MockMessage {
    const parentID = this.messages(session).findLast((message) => message.info.role === "user")?.info.id;
    const message = {
      info: { id: id("msg"), role: "assistant", parentID, time: { completed: 1 }, tokens: TOKENS, cost: 0.5, ...info },
      parts: parts.map((part) => ({ id: id("prt"), type: "text", ...part })),
    };
    this.messages(session).push(message);
    this.emit("message.updated", session, { info: message.info });
    return message;
  }

  /** The final reply, and the idle signal. */
  finish(session: string, text: string): void {
    this.reply(session, [{ text }], { finish: "stop" });
    this.idle(session);
  }

  /** A call of the `question` tool, which waits. */
  ask(sessionID: string, question: string): void {
    const questions = [{ question, options: [{ label: "Red" }, { label: "Blue" }] }];
    this.questions.push({ id: id("que"), sessionID, questions });
    this.reply(sessionID, [{ type: "tool", tool: "question", state: { status: "running" } }], { time: {} });
    this.emit("question.asked", sessionID);
  }

  /** As Esc does. */
  abort(session: string): void {
    if (!this.statuses[session]) return;
    this.emit("session.error", session, { error: ABORTED });
    this.idle(session);
    this.reply(session, [], { error: ABORTED });
    this.idle(session);
  }

  /** What a kill leaves: the messages, and no session at work. */
  crash(): void {
    for (const session of Object.keys(this.statuses)) delete this.statuses[session];
  }

  private accept(prompt: SentPrompt): boolean {
    const { session, messageID, parts, noReply } = prompt;
    this.prompts.push(prompt);
    if (this.takes === "drops") return true;
    if (!this.messages(session).some(({ info }) => info.id === messageID)) {
      this.messages(session).push({ info: { id: messageID, role: "user", time: {} }, parts });
    }
    if (this.takes === "starts" && !noReply) {
      this.busy(session);
      queueMicrotask(() => this.onTurn?.(prompt));
    }
    return true;
  }

  private route(call: string, query: URLSearchParams, body: never): unknown {
    const [, session = "", message] = /(ses_\w+)(?:\/message\/(\w+))?/.exec(call) ?? [];
    if (session && !this.sessions.has(session)) return undefined;
    switch (call.replace(/(ses|msg|per|que)_\w+/g, "ID")) {
      case "GET /session/status":
        return this.statuses;
      case "GET /permission":
        return this.permissions;
      case "GET /question":
        return this.questions;
      case "POST /question/ID/reply":
        this.questions.length = 0;
        return this.answers.push(body);
      case "POST /session/ID/summarize":
        this.user(session, { type: "compaction" });
        return this.compactions.push(session);
      case "GET /agent":
        return [{ name: "build" }, { name: "plan" }];
      case "GET /session/ID":
        return this.sessions.get(session);
      case "GET /session/ID/message":
        return this.messages(session).slice(-Number(query.get("limit")));
      case "GET /session/ID/message/ID":
        return this.messages(session).find(({ info }) => info.id === message);
      case "POST /session":
        return this.sessions.get(this.open({ ...(body as object), directory: String(query.get("directory")) }));
      case "POST /session/ID/message":
      case "POST /session/ID/prompt_async":
        return this.accept({ ...(body as SentPrompt), session });
      case "POST /session/ID/abort":
        this.aborts.push(session);
        this.abort(session);
        return true;
      case "POST /permission/ID/reply":
        this.permissions.length = 0;
        return this.answers.push(body);
      case "POST /tui/show-toast":
        return this.toasts.push((body as { message: string }).message);
      case "POST /log":
        return true;
      default:
        throw new Error(`The mock host has no ${call}`);
    }
  }
}
