import { clip, formatDuration } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import type { Clock } from "@dogged/system";
import { OpencodeClient } from "@opencode-ai/sdk/v2/client";
import { z } from "zod";
import {
  type Message,
  messageSchema,
  type PermissionRequest,
  permissionSchema,
  type Question,
  questionSchema,
  type Rule,
  type Session,
  type Status,
  sessionSchema,
  statusSchema,
  type Voice,
  voiceOf,
} from "./shapes.js";

/** A session, and the folder whose OpenCode instance runs it. */
export interface Address {
  readonly sessionID: string;
  readonly directory: string;
}

export interface Prompt extends Voice {
  readonly messageId: string;
  readonly partId: string;
  readonly text: string;
  readonly metadata?: Record<string, unknown>;
  readonly system?: string | undefined;
  /** Put it into the session without having the model answer. */
  readonly noReply?: boolean;
}

export interface NewSession {
  readonly directory: string;
  readonly title: string;
  readonly parentID: string | undefined;
  readonly metadata: Record<string, unknown>;
  readonly permission: Rule[];
}

type Ancestor = Pick<Session, "id" | "parentID" | "metadata">;

export type Tone = "info" | "success" | "warning" | "error";

/** OpenCode's server. A call that fails or takes too long throws `host-failed`; `undefined` is for what does not exist. */
export interface Host {
  /** Only sessions that are at work are listed. */
  statuses(directory: string): Promise<Record<string, Status>>;
  permissions(directory: string): Promise<PermissionRequest[]>;
  refuse(directory: string, requestID: string, message: string): Promise<unknown>;
  questions(directory: string): Promise<Question[]>;
  /** The one text answers each part of it. */
  answer(directory: string, question: Question, text: string): Promise<unknown>;
  agents(directory: string): Promise<string[]>;
  session(address: Address): Promise<Session | undefined>;
  /** A session and its ancestors, nearest first. */
  lineage(address: Address): Promise<Ancestor[]>;
  createSession(session: NewSession): Promise<Session>;
  /** The latest `limit`, oldest first. */
  messages(address: Address, limit: number): Promise<Message[] | undefined>;
  message(address: Address, messageID: string): Promise<Message | undefined>;
  /** Resolves when the prompt is accepted, which is before it is stored and does not promise a turn. */
  prompt(address: Address, prompt: Prompt): Promise<unknown>;
  /** Stores the prompt unanswered, and starts a compaction. What comes of that shows in the session. */
  compact(address: Address, prompt: Prompt, onError: (error: unknown) => void): Promise<void>;
  abort(address: Address): Promise<unknown>;
  toast(message: string, variant: Tone): Promise<unknown>;
  /** Goes to OpenCode's log, and to the screen if there is one. */
  warn(message: string): Promise<unknown>;
}

/** The client that OpenCode gives a plugin. */
export type PluginClient = object;

type Call = Promise<{ data?: unknown; error?: unknown; response?: Response }>;

type PromptBody = Parameters<OpencodeClient["session"]["prompt"]>[0];

const CALL_MS = 20_000;
const MOST_ANCESTORS_KEPT = 1000;
const DEEPEST_LINEAGE = 20;
const anything = z.unknown();

function failure(what: string, cause?: unknown): DoggedError {
  return new DoggedError("host-failed", `OpenCode ${clip(what, 500)}`, { hint: "See OpenCode's log.", cause });
}

function modelOf(model: string | undefined): { providerID: string; modelID: string } | undefined {
  const [providerID = "", ...rest] = model?.split("/") ?? [];
  return model === undefined ? undefined : { providerID, modelID: rest.join("/") };
}

function bodyOf({ messageId, partId, text, metadata, model, ...rest }: Prompt): Partial<PromptBody> {
  return {
    ...rest,
    messageID: messageId,
    model: modelOf(model),
    parts: [{ type: "text", id: partId, text, metadata }],
  };
}

export function connect(given: PluginClient, clock: Clock): Host {
  // A plugin's client cannot list permission requests. Its transport is kept: it has the password, and needs no port.
  const api = new OpencodeClient({ client: Reflect.get(given, "_client") });

  async function find<Value>(schema: z.ZodType<Value>, call: Call): Promise<Value | undefined> {
    const answered = new AbortController();
    const late = clock.sleep(CALL_MS, { signal: answered.signal, keepAlive: false }).then(() => {
      throw failure(`gave no answer within ${formatDuration(CALL_MS)}.`);
    });
    const { data, error, response } = await Promise.race([call, late]).finally(() => answered.abort());
    if (response?.status === 404) return undefined;
    if (!response?.ok) throw failure(`answered ${response?.status ?? "nothing"}: ${JSON.stringify(error)}`, error);
    const parsed = schema.safeParse(data ?? {});
    if (!parsed.success) throw failure(`answered in an unknown form: ${z.prettifyError(parsed.error)}`, parsed.error);
    return parsed.data;
  }

  async function need<Value>(schema: z.ZodType<Value>, call: Call): Promise<Value> {
    const value = await find(schema, call);
    if (value === undefined) throw failure("answered 404: not found.");
    return value;
  }

  // A session's parent never changes, so each is asked for once.
  const ancestors = new Map<string, Ancestor>();
  async function lineage({ sessionID, directory }: Address): Promise<Ancestor[]> {
    const line: Ancestor[] = [];
    if (ancestors.size > MOST_ANCESTORS_KEPT) ancestors.clear();
    for (let id: string | undefined = sessionID; id && line.length < DEEPEST_LINEAGE; id = line.at(-1)?.parentID) {
      const session = ancestors.get(id) ?? (await find(sessionSchema, api.session.get({ sessionID: id, directory })));
      if (!session) break;
      ancestors.set(id, session);
      line.push(session);
    }
    return line;
  }

  return {
    lineage,
    statuses: (directory) => need(z.record(z.string(), statusSchema), api.session.status({ directory })),
    permissions: (directory) => need(z.array(permissionSchema), api.permission.list({ directory })),
    refuse: (directory, requestID, message) =>
      find(anything, api.permission.reply({ directory, requestID, reply: "reject", message })),
    questions: (directory) => need(z.array(questionSchema), api.question.list({ directory })),
    answer: (directory, { id, questions }, text) =>
      find(anything, api.question.reply({ directory, requestID: id, answers: questions.map(() => [text]) })),
    agents: (directory) =>
      need(z.array(z.object({ name: z.string() }).transform(({ name }) => name)), api.app.agents({ directory })),
    session: (address) => find(sessionSchema, api.session.get(address)),
    createSession: (session) => need(sessionSchema, api.session.create(session)),
    messages: (address, limit) => find(z.array(messageSchema), api.session.messages({ ...address, limit })),
    message: (address, messageID) => find(messageSchema, api.session.message({ ...address, messageID })),
    prompt: (address, prompt) => need(anything, api.session.promptAsync({ ...bodyOf(prompt), ...address })),
    async compact(address, prompt, onError): Promise<void> {
      await need(anything, api.session.prompt({ ...bodyOf(prompt), ...address, noReply: true }));
      const model = modelOf(prompt.model ?? voiceOf(await need(sessionSchema, api.session.get(address))).model);
      // It answers only when the summary is written.
      api.session.summarize({ ...address, ...model }, { throwOnError: true }).catch(onError);
    },
    abort: (address) => find(anything, api.session.abort(address)),
    toast: (message, variant) => need(anything, api.tui.showToast({ title: "Dogged", message, variant })),
    warn: (message) =>
      Promise.all([
        need(anything, api.app.log({ service: "dogged", level: "warn", message })),
        need(anything, api.tui.showToast({ title: "Dogged", message, variant: "warning" })),
      ]),
  };
}
