import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { type Dogged, errorData } from "@dogged/sdk";
import { encode } from "./wire.js";

export interface StreamRequest {
  readonly query: URLSearchParams;
  /** The id of the last message that the browser has, when it reconnects by itself. */
  readonly lastEventId: string | undefined;
}

type Stream = (dogged: Dogged, request: StreamRequest, signal: AbortSignal) => AsyncIterable<object>;

const STREAMS = {
  runs: (dogged, _request, signal) => dogged.watchRuns({}, { signal }),
  run: (dogged, { query, lastEventId }, signal) =>
    dogged.watchRun({ id: query.get("id") ?? "", after: Number(lastEventId ?? query.get("after")) }, { signal }),
  logs: (dogged, { query }, signal) =>
    dogged.logs(
      { id: query.get("id") ?? "", step: query.get("step") ?? undefined, follow: true, prompts: true },
      { signal },
    ),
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
  dogged: Dogged,
  name: StreamName,
  request: StreamRequest,
  response: ServerResponse,
): Promise<void> {
  const left = new AbortController();
  const { signal } = left;
  const data = (value: unknown): string => `data: ${encode(value, dogged.runtime.host.redact)}\n\n`;
  response.once("close", () => left.abort());
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" }).write("retry: 1000\n\n");
  try {
    for await (const item of STREAMS[name](dogged, request, signal)) {
      const id = "seq" in item ? `id: ${item.seq}\n` : "";
      if (!response.write(id + data(item))) await once(response, "drain", { signal });
    }
    response.end(`event: end\n${data(null)}`);
  } catch (error) {
    if (!signal.aborted) response.end(`event: failure\n${data(errorData(error))}`);
  }
}
