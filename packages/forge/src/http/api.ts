import { firstIssue } from "@dogged/errors";
import { plainText } from "@dogged/text";
import type { z } from "zod";
import { ForgeError } from "../errors.js";
import { isRepositoryName } from "../locate.js";
import type { CallOptions } from "../types.js";
import { badReply, jsonOf } from "./failure.js";
import type { NextPage } from "./paging.js";
import { createTransport, nameOf, type Reply, type Request, type TransportOptions } from "./transport.js";

const MOST_PAGES = 1000;
const MOST_CACHED = 200;
const LOG_LENGTH = 64 * 1024;

type Query = Readonly<Record<string, string>>;
type Item = { readonly id: number };

export interface ApiOptions extends TransportOptions {
  /** Paths are relative to it. It ends with a slash. */
  readonly root: string;
  /** Asks for the largest page. */
  readonly pageQuery: Query;
  readonly nextPage: NextPage;
}

/** A forge's JSON API. */
export interface Api {
  get<T>(path: string, schema: z.ZodType<T>, call?: CallOptions): Promise<T>;
  write<T>(method: "POST" | "PATCH", path: string, body: object, schema: z.ZodType<T>, call?: CallOptions): Promise<T>;
  /** Each item once, from pages that are fetched as they are needed. */
  each<T extends Item>(path: string, query: Query, page: z.ZodType<T[]>, call?: CallOptions): AsyncGenerator<T>;
  list<T extends Item>(path: string, query: Query, page: z.ZodType<T[]>, call?: CallOptions): Promise<T[]>;
  /** The end of a log. Undefined when it has expired, or the token may not read it. */
  log(path: string, call?: CallOptions): Promise<string | undefined>;
  quote(text: string): string;
}

/** The end of `text` without terminal codes, from the start of a line so that no secret is cut in two. */
export function logTail(text: string): string | undefined {
  const end = text.slice(-LOG_LENGTH);
  const start = text.length > LOG_LENGTH ? end.trimEnd().indexOf("\n") + 1 : 0;
  return plainText(end.slice(start)).trim() || undefined;
}

/** For a `catch` around something that a forge or a token need not offer. */
export function unlessOffered(error: unknown): undefined {
  if (!(error instanceof ForgeError) || !["forge-not-found", "forge-refused"].includes(error.code)) throw error;
}

export function repositoryPath(repository: string): string {
  if (isRepositoryName(repository)) return `repos/${repository}`;
  throw new ForgeError("forge-bad-settings", `${JSON.stringify(repository)} is not the name of a repository.`, {
    hint: "Give it as owner/name.",
  });
}

export function createApi(options: ApiOptions): Api {
  const { send, quote } = createTransport(options);
  const cache = new Map<string, Reply>();

  function parse<T>(request: Pick<Request, "method" | "url">, { text }: Reply, schema: z.ZodType<T>): T {
    const json = jsonOf(text);
    if (json === undefined) throw badReply(nameOf(request), "it is not JSON.");
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw badReply(nameOf(request), quote(firstIssue(parsed.error)));
    return parsed.data;
  }

  /** GitHub does not count a reply of "not modified" against the rate limit. */
  async function read<T>(
    url: URL,
    schema: z.ZodType<T>,
    call?: CallOptions,
  ): Promise<{ value: T; headers: Headers; isCached: boolean }> {
    const known = cache.get(url.href);
    const request = {
      method: "GET",
      url,
      etag: known?.headers.get("etag") ?? undefined,
      signal: call?.signal,
    } as const;
    const answer = await send(request);
    const reply = answer.status === 304 && known ? known : answer;
    cache.delete(url.href);
    if (reply.headers.has("etag")) cache.set(url.href, reply);
    if (cache.size > MOST_CACHED) cache.delete(cache.keys().next().value ?? "");
    return { value: parse(request, reply, schema), headers: reply.headers, isCached: reply === known };
  }

  async function* each<T extends Item>(
    path: string,
    first: Query,
    schema: z.ZodType<T[]>,
    call?: CallOptions,
  ): AsyncGenerator<T> {
    const ids = new Set<number>();
    let query: URLSearchParams | undefined = new URLSearchParams({ ...first, ...options.pageQuery });
    let largest = 0;
    for (let number = 1; query; number++) {
      const url: URL = new URL(`${path}?${query}`, options.root);
      if (number > MOST_PAGES) throw badReply(nameOf({ method: "GET", url }), `it has over ${MOST_PAGES} pages.`);
      const { value, ...reply } = await read(url, schema, call);
      // An item comes twice when another is added before it between two pages.
      const fresh = value.filter(({ id }) => !ids.has(id));
      for (const { id } of fresh) ids.add(id);
      yield* fresh;
      largest = Math.max(largest, value.length);
      query = options.nextPage({ ...reply, number, query, fresh: fresh.length, seen: ids.size, largest });
    }
  }

  return {
    quote,
    each,
    get: async (path, schema, call) => (await read(new URL(path, options.root), schema, call)).value,
    async write<T>(
      method: Request["method"],
      path: string,
      body: object,
      schema: z.ZodType<T>,
      call?: CallOptions,
    ): Promise<T> {
      const request = { method, url: new URL(path, options.root), body, signal: call?.signal };
      return parse(request, await send(request), schema);
    },
    async list<T extends Item>(path: string, query: Query, schema: z.ZodType<T[]>, call?: CallOptions): Promise<T[]> {
      const items: T[] = [];
      for await (const item of each(path, query, schema, call)) items.push(item);
      return items;
    },
    async log(path, call): Promise<string | undefined> {
      const url = new URL(path, options.root);
      const reply = await send({ method: "GET", url, tail: LOG_LENGTH + 1, signal: call?.signal }).catch(unlessOffered);
      return reply && logTail(reply.text);
    },
  };
}
