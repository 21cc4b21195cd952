import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { DoggedError, messageOf } from "@dogged/errors";
import { type Dogged, errorData } from "@dogged/sdk";
import page from "#page";
import { callOperation, findOperation, formsOf, notFound, submitForm } from "./calls.js";
import { ERROR_PAGE_POLICY, errorPage } from "./error-page.js";
import { admit, SECURITY_HEADERS } from "./guard.js";
import { type Projects, projectsOf } from "./projects.js";
import { isStreamName, sendStream } from "./streams.js";
import { encode, readObject } from "./wire.js";

export interface Dashboard {
  /** It holds the token: whoever has it can see and steer the project's runs. */
  readonly url: string;
  readonly port: number;
  close(): Promise<void>;
}

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".json": "application/json",
};

const STATUSES: Readonly<Record<string, number>> = {
  "wrong-token": 401,
  "wrong-host": 403,
  "wrong-origin": 403,
  "not-found": 404,
  "unknown-project": 404,
  "unknown-run": 404,
  "unknown-artifact": 404,
  "too-large": 413,
  "wrong-type": 415,
  "internal-error": 500,
  "system-error": 500,
};

function reply(response: ServerResponse, status: number, extension: string, body: string): void {
  response.writeHead(status, { "content-type": `${TYPES[extension]}; charset=utf-8` }).end(body);
}

function refuse(response: ServerResponse, thrown: unknown, { runtime }: Dogged, warnings: Iterable<string> = []): void {
  const { redact } = runtime.host;
  const error = errorData(thrown, redact);
  const status = STATUSES[error.code] ?? 400;
  const isPerson = response.req.method === "GET" && response.req.headers.accept?.includes("text/html");
  response.req.resume();
  if (isPerson)
    reply(response.setHeader("content-security-policy", ERROR_PAGE_POLICY), status, ".html", errorPage(error));
  else reply(response, status, ".json", encode({ error, warnings: [...warnings] }, redact));
}

/** Replies with what `work` gives or throws, and with what it warns of. */
async function answer(
  response: ServerResponse,
  dogged: Dogged,
  work: (warnings: Set<string>) => unknown,
): Promise<void> {
  const warnings = new Set<string>();
  try {
    const value = await work(warnings);
    reply(response, 200, ".json", encode({ value, warnings: [...warnings] }, dogged.runtime.host.redact));
  } catch (thrown) {
    refuse(response, thrown, dogged, warnings);
  }
}

async function serve(projects: Projects, token: string, response: ServerResponse): Promise<void> {
  const request = response.req;
  const { path, query } = admit(request, token);
  const [, area, name = ""] = /^\/(?:(call|form|stream)\/)?([\w.-]*)$/.exec(path) ?? ["", "none"];
  const file = name || "index.html";
  const route = `${request.method} ${area ?? "page"}`;
  if (path === "") {
    response.writeHead(307, { location: `/${token}/` }).end();
  } else if (route === "GET page" && Object.hasOwn(page, file)) {
    reply(response, 200, extname(file), page[file] ?? "");
  } else if (route === "GET stream" && isStreamName(name)) {
    await sendStream(projects, name, query, response);
  } else if (route === "POST call" || route === "POST form") {
    const dogged = await projects.open(query.get("project"));
    await answer(response, dogged, async (warnings) => {
      const input = await readObject(request);
      const [operation, current] = await findOperation(dogged, name, warnings);
      return (area === "call" ? callOperation : submitForm)(operation, current, input);
    });
  } else if (route === "POST page" && name === "forms") {
    const dogged = await projects.open(query.get("project"));
    await answer(response, dogged, () => formsOf(dogged));
  } else {
    throw notFound();
  }
}

/**
 * Serves a project's runs on 127.0.0.1, or with `all` those of every project. Without `port`, on a free one. Throws
 * `port-unavailable`.
 */
export async function startDashboard(
  dogged: Dogged,
  { port = 0, all = false }: { port?: number | undefined; all?: boolean | undefined } = {},
): Promise<Dashboard> {
  const token = randomBytes(24).toString("base64url");
  const projects = projectsOf(dogged, all);
  const server = createServer((_request, response) => {
    for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
    serve(projects, token, response).catch((thrown: unknown) => refuse(response, thrown, dogged));
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((cause: unknown) => {
    throw new DoggedError("port-unavailable", `Port ${port} cannot be used: ${messageOf(cause)}`, {
      hint: "Choose another with --port, or leave it out to get a free one.",
      cause,
    });
  });
  const { port: bound } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${bound}/${token}/`,
    port: bound,
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
