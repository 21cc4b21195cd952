import { once, setMaxListeners } from "node:events";
import type { ServerResponse } from "node:http";
import { type Dogged, errorData } from "@dogged/sdk";
import { sendAllRuns } from "./all-runs.js";
import type { Projects } from "./projects.js";
import { encode } from "./wire.js";

type Stream = (dogged: Dogged, query: Record<string, string>, signal: AbortSignal) => AsyncIterable<object>;

/** A reader tells a quiet run from a broken connection by these. */
const BEAT_MS = 10_000;

const STREAMS = {
  runs: (dogged, _query, signal) => dogged.watchRuns({}, { signal }),
  run: (dogged, { id = "", after = "0" }, signal) => dogged.watchRun({ id, after: Number(after) }, { signal }),
  logs: (dogged, { id = "", step }, signal) =>
    dogged.logs({ id, step, follow: true, prompts: true, children: true }, { signal }),
} satisfies Record<string, Stream>;

export type StreamName = keyof typeof STREAMS;

export function isStreamName(name: string): name is StreamName {
  return Object.hasOwn(STREAMS, name);
}

/**
 * Sends a stream as server-sent events, until it ends or the reader leaves. A message's id is its place in the journal,
 * if it has one. `end` and `failure` tell the reader not to reconnect.
 */
export async function sendStream(
  projects: Projects,
  name: StreamName,
  query: URLSearchParams,
  response: ServerResponse,
): Promise<void> {
  // A browser that reconnects by itself says which message it had last.
  const after = response.req.headers["last-event-id"]?.toString();
  const asked = { ...Object.fromEntries(query), ...(after !== undefined && { after }) };
  const left = new AbortController();
  const { signal } = left;
  const data = (value: unknown, from?: Dogged): string =>
    `data: ${encode(value, (from ?? projects.first).runtime.host.redact)}\n\n`;
  const send = async (item: object, from?: Dogged): Promise<void> => {
    const id = "seq" in item ? `id: ${item.seq}\n` : "";
    if (!response.write(id + data(item, from))) await once(response, "drain", { signal });
  };
  // Each project that is watched may wait for the reader.
  response.setMaxListeners(0);
  setMaxListeners(0, signal);
  response.once("close", () => left.abort());
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" }).write("retry: 1000\n\n");
  const beat = setInterval(() => response.write("event: beat\ndata:\n\n"), BEAT_MS);
  try {
    if (name === "runs" && projects.list()) await sendAllRuns(projects, send, signal);
    const dogged = await projects.open(query.get("project"));
    for await (const item of STREAMS[name](dogged, asked, signal)) await send(item, dogged);
    response.end(`event: end\n${data(null)}`);
  } catch (error) {
    if (!signal.aborted) response.end(`event: failure\n${data(errorData(error))}`);
  } finally {
    clearInterval(beat);
  }
}
