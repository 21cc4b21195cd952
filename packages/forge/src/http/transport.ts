import { messageOf } from "@dogged/errors";
import { MASK, oneLine, plainText } from "@dogged/text";
import { ForgeError } from "../errors.js";
import type { CallOptions, ConnectOptions } from "../types.js";
import { badReply, complaintIn, errorOf } from "./failure.js";

const TIMEOUT_MS = 60_000;
const MOST_REDIRECTS = 5;
const LONGEST_REPLY = 64 * 1024 * 1024;

export interface TransportOptions extends Pick<ConnectOptions, "token" | "fetch" | "timeoutMs"> {
  readonly headers: Readonly<Record<string, string>>;
  readonly tokenHint: string;
}

export interface Request extends CallOptions {
  readonly method: "GET" | "POST" | "PATCH";
  readonly url: URL;
  readonly body?: object;
  readonly etag?: string | undefined;
  /** Makes it a download, which may be redirected to another origin and of which this many characters are kept. */
  readonly tail?: number;
}

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

export interface Transport {
  /** Sends it once. Gives a 2xx or 304 reply, and throws for any other. */
  send(request: Request): Promise<Reply>;
  /** A server's words, fit for an error. */
  quote(text: string): string;
}

export const nameOf = ({ method, url }: Pick<Request, "method" | "url">): string =>
  `${method} ${url.origin}${url.pathname}`;

async function readText(response: Response, request: Request): Promise<string> {
  let text = "";
  for await (const part of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text = request.tail === undefined ? text + part : (text + part).slice(-request.tail);
    if (text.length > LONGEST_REPLY) throw badReply(nameOf(request), "it is longer than 64 MB.");
  }
  return text;
}

export function createTransport(options: TransportOptions): Transport {
  const { timeoutMs = TIMEOUT_MS, tokenHint } = options;
  const token = options.token.trim();
  const quote = (text: string): string => oneLine(plainText(text.replaceAll(token, MASK)), 400);

  function headersOf({ body, etag }: Request): Record<string, string> {
    return {
      ...options.headers,
      authorization: `Bearer ${token}`,
      ...(body && { "content-type": "application/json" }),
      ...(etag && { "if-none-match": etag }),
    };
  }

  async function follow(request: Request, signal: AbortSignal): Promise<Response> {
    const { method, body } = request;
    let { url } = request;
    let isHome = true;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const headers = { "user-agent": "dogged-forge", ...(isHome && headersOf(request)) };
      const init = { method, headers, body: body && JSON.stringify(body), redirect: "manual", signal } as const;
      const response = await (options.fetch ?? fetch)(url, init);
      const location = response.headers.get("location");
      if (![301, 302, 303, 307, 308].includes(response.status) || !location) return response;
      await response.body?.cancel();
      url = new URL(location, url);
      isHome &&= url.origin === request.url.origin;
      const mayLeave = request.tail !== undefined && ["https:", request.url.protocol].includes(url.protocol);
      // Only 307 and 308 say that a write was not carried out.
      if (!(isHome || mayLeave) || (method !== "GET" && response.status < 307)) {
        throw badReply(nameOf(request), `it redirects to ${quote(url.origin + url.pathname)}.`);
      }
    }
    throw badReply(nameOf(request), "it redirects without end.");
  }

  async function exchange(request: Request): Promise<Reply> {
    // `AbortSignal.any` would leave an entry on the caller's signal for each request.
    const ending = new AbortController();
    const abort = (): void => ending.abort();
    const timer = setTimeout(abort, timeoutMs);
    request.signal?.addEventListener("abort", abort);
    try {
      request.signal?.throwIfAborted();
      const response = await follow(request, ending.signal);
      return { status: response.status, headers: response.headers, text: await readText(response, request) };
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof ForgeError) throw error;
      // The error is not kept as the cause, as it may quote the request's headers.
      const cause = error instanceof Error && error.cause ? error.cause : error;
      const reason = ending.signal.aborted
        ? `no answer in ${timeoutMs / 1000} s`
        : quote(messageOf(cause) || messageOf(error));
      throw new ForgeError("forge-unreachable", `The forge cannot be reached. ${nameOf(request)} failed: ${reason}`, {
        hint: "Check the network and the forge's address, then try again.",
      });
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener("abort", abort);
    }
  }

  async function send(request: Request): Promise<Reply> {
    if (!/^[\x21-\x7e]+$/.test(token)) {
      const message = "The token is empty, or has spaces or other characters that no token has.";
      throw new ForgeError("forge-unauthorized", message, { hint: tokenHint });
    }
    const reply = await exchange(request);
    if (reply.status < 300 || (reply.status === 304 && request.etag)) return reply;
    const complaint = quote(complaintIn(reply.text));
    throw errorOf({ ...reply, request: nameOf(request), complaint, tokenHint }, Date.now());
  }

  return { send, quote };
}
