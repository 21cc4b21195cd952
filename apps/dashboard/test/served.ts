import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { openDogged } from "@dogged/sdk";
import { type OnFinished, scratchDirectory, writeFiles } from "@dogged/testkit";
import { startDashboard } from "../src/server/server.js";

export const SECRET = "a-secret-of-this-test-0123456789";

/** A scratch project with its dashboard. */
export async function served(onFinished: OnFinished, nodes: object = { a: { approval: "Go?" } }, all = false) {
  const base = scratchDirectory(onFinished);
  const cwd = join(base, "repo");
  writeFiles(cwd, { "flow.json": JSON.stringify({ nodes }) });
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state"), SOME_API_KEY: SECRET };
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  const dogged = await openDogged({ cwd, env });
  const { url, port, close } = await startDashboard(dogged, { all });
  onFinished(close);
  const root = new URL(url).pathname;

  /** A path that does not begin with `/` follows the token. Nothing is normalised, as `fetch` would. */
  async function open(path: string, headers = {}, body?: string): Promise<IncomingMessage> {
    const method = body === undefined ? "GET" : "POST";
    const target = { host: "127.0.0.1", port, path: path.startsWith("/") ? path : root + path, method, headers };
    return (await once(request(target).end(body), "response"))[0];
  }

  async function ask(path: string, headers = {}, body?: string) {
    const response = await open(path, headers, body);
    const content = await text(response);
    const { value, error, warnings } = response.headers["content-type"]?.includes("json") ? JSON.parse(content) : {};
    return {
      status: response.statusCode,
      headers: response.headers,
      content,
      value,
      error,
      warnings,
      code: error?.code,
    };
  }

  /** Leaving the loop drops the connection. */
  async function* stream(path: string, headers = {}) {
    const response = await open(`stream/${path}`, headers);
    let fields: Record<string, string> = {};
    try {
      for await (const line of createInterface(response)) {
        if (line) {
          fields[line.slice(0, line.indexOf(":"))] = line.slice(line.indexOf(":") + 2);
          continue;
        }
        if (fields.data) yield { id: fields.id, event: fields.event, data: JSON.parse(fields.data) };
        fields = {};
      }
    } finally {
      response.destroy();
    }
  }

  const call = (name: string, input: object, headers = {}) =>
    ask(`call/${name}`, { "content-type": "application/json", ...headers }, JSON.stringify(input));
  return { base, cwd, env, dogged, url, port, root, ask, call, stream };
}
