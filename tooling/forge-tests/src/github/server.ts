import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type RequestListener,
  type Server,
} from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { OWNER } from "../git.js";
import { type Answer, failure, NOT_FOUND, REPO, type Routes, routes, type Traits } from "./routes.js";
import { NAME } from "./shapes.js";
import type { Store } from "./store.js";

/** A request and its reply. */
export interface Exchange {
  /** Such as `GET /repos/{owner}/{repo}/pulls`. Undefined for a path that the stand-in does not serve. */
  readonly route: string | undefined;
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readonly<Record<string, unknown>> | undefined;
  readonly answer: Answer;
}

/**
 * `rate-limit` and `secondary-limit` ask for a wait of one second. `lost-reply` carries out the request, and then drops
 * the connection.
 */
export type Fault = "rate-limit" | "secondary-limit" | "unavailable" | "lost-reply";

export interface StandInServer {
  readonly url: string;
  readonly exchanges: readonly Exchange[];
  /** The headers of each request to the other origin, which holds the logs of Actions. */
  readonly downloads: readonly IncomingHttpHeaders[];
  /** Fails the next request whose route matches, once. */
  failNext(fault: Fault, route?: RegExp): void;
  stop(): Promise<void>;
}

async function listen(listener: RequestListener): Promise<[Server, string]> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  // A connection that the server closes while a busy client reuses it would look like a failed network.
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  return [server, `http://127.0.0.1:${(server.address() as AddressInfo).port}`];
}

function refusal(fault: Fault | undefined): Answer | undefined {
  if (fault === "unavailable") return failure(503, "Service Unavailable");
  if (fault === "secondary-limit")
    return { ...failure(403, "You have exceeded a secondary rate limit."), headers: { "retry-after": "1" } };
  const now = new Date();
  const headers = {
    date: now.toUTCString(),
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.floor(now.getTime() / 1000) + 1),
  };
  return fault === "rate-limit" ? { ...failure(403, "API rate limit exceeded."), headers } : undefined;
}

/** The paths are those of GitHub Enterprise Server, as only github.com itself has its API on another host. */
function match(table: Routes, method: string, { pathname }: URL): { route?: string; argument: string } {
  for (const route of Object.keys(table)) {
    const template = route
      .replace(REPO, `/repos/${OWNER}/${NAME}`)
      .replace(" ", route.endsWith("/graphql") ? " /api" : " /api/v3");
    const found = new RegExp(`^${template.replace(/\{\w+\}/, "([^/]+)")}$`).exec(`${method} ${pathname}`);
    if (found) return { route, argument: decodeURIComponent(found[1] ?? "") };
  }
  return { argument: "" };
}

/** As on GitHub, the tag is of the body alone, and not of the links to other pages. */
function tagged(answer: Answer, { method, headers }: IncomingMessage): Answer {
  if (method !== "GET" || answer.status !== 200) return answer;
  const etag = `W/"${createHash("sha1").update(JSON.stringify(answer.body)).digest("hex")}"`;
  return headers["if-none-match"] === etag
    ? { status: 304, headers: { etag } }
    : { ...answer, headers: { ...answer.headers, etag } };
}

export async function serve(store: Store, token: string, traits: Traits): Promise<StandInServer> {
  const exchanges: Exchange[] = [];
  const downloads: IncomingHttpHeaders[] = [];
  const faults: { fault: Fault; route: RegExp }[] = [];

  const [logs, logsUrl] = await listen((request, response) => {
    downloads.push(request.headers);
    const log = store.runs.find(({ id }) => `/${id}` === request.url)?.job?.log;
    response.writeHead(log === undefined ? 410 : 200).end(log);
  });
  const table = routes(store, logsUrl, traits);

  function exchange(request: IncomingMessage, sent: string): { answer: Answer; isLost: boolean } {
    const { method = "", headers } = request;
    const url = new URL(request.url ?? "", origin);
    const body = sent ? JSON.parse(sent) : undefined;
    const { route, argument } = match(table, method, url);
    const index = faults.findIndex((one) => one.route.test(route ?? ""));
    const fault = index < 0 ? undefined : faults.splice(index, 1)[0]?.fault;
    const stopped = headers.authorization === `Bearer ${token}` ? refusal(fault) : failure(401, "Bad credentials");
    const answer = stopped ?? tagged(table[route ?? ""]?.({ url, argument, body: body ?? {} }) ?? NOT_FOUND, request);
    exchanges.push({ route, method, url, headers, body, answer });
    return { answer, isLost: fault === "lost-reply" };
  }

  const [api, origin] = await listen((request, response) => {
    text(request)
      .then((sent) => {
        const { answer, isLost } = exchange(request, sent);
        if (isLost) response.destroy();
        else
          response
            .writeHead(answer.status, { "content-type": "application/json", ...answer.headers })
            .end(JSON.stringify(answer.body));
      })
      .catch((error: unknown) =>
        response.writeHead(500).end(JSON.stringify({ message: `The stand-in failed: ${error}` })),
      );
  });

  return {
    url: origin,
    exchanges,
    downloads,
    failNext: (fault, route = /^/) => void faults.push({ fault, route }),
    async stop(): Promise<void> {
      for (const server of [api, logs]) {
        server.close().closeAllConnections();
        await once(server, "close");
      }
    },
  };
}
