export type ModelFormat = "openai-chat" | "openai-responses" | "anthropic" | "gemini";

export interface ModelMessage {
  /** `tool` is the result of a tool call. */
  readonly role: "user" | "assistant" | "tool";
  readonly text: string;
}

/** A request to the model, in the same shape for every format. */
export interface ModelRequest {
  readonly format: ModelFormat;
  readonly model: string;
  readonly system: string;
  readonly messages: readonly ModelMessage[];
  /** The names of the tools on offer. One in a namespace is `namespace/name`. */
  readonly tools: readonly string[];
  /** The request as it was sent. */
  readonly body: unknown;
}

export interface ModelAnswer {
  readonly text?: string;
  /** A call to make after the text, by a name from the request's `tools`. */
  readonly tool?: { readonly name: string; readonly args: Readonly<Record<string, unknown>> };
  /** `length`: as at the output limit. `disconnect`: the connection breaks before the reply's end. */
  readonly stop?: "length" | "disconnect";
  /** Sends the content, and keeps back the reply's end until `release`. */
  readonly hold?: boolean;
}

export interface ModelError {
  readonly status: number;
  readonly message?: string;
  /** The provider's name for the error, such as `context_length_exceeded`. */
  readonly code?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export type ModelReply = ModelAnswer | ModelError;

/** Decide by what the request holds, not by counting: clients add requests for titles, summaries and retries. */
export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

/** What every answer reports. `input` leaves out the tokens read from the cache. */
export const SCRIPTED_USAGE = { input: 80, cacheRead: 20, output: 10 } as const;

/** The data of one server-sent event. */
export type Frame = string | Readonly<Record<string, unknown>>;

export interface WireFormat {
  readonly name: ModelFormat;
  readonly route: RegExp;
  parse(body: unknown, path: string): Omit<ModelRequest, "format" | "body">;
  /** `id` is unique to the reply. */
  stream(answer: ModelAnswer, model: string, id: string): { content: Frame[]; end: Frame[] };
  error(error: Required<Omit<ModelError, "headers">>): unknown;
}
