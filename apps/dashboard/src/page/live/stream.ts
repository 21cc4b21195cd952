import type { ErrorData } from "@dogged/errors";
import { useEffect, useState } from "preact/hooks";
import type { StreamName } from "../../server/streams.js";
import { requestUrl } from "./route.js";
import { useLatest } from "./viewport.js";

/** `refused`: the token is no longer good. */
export type Link = "live" | "lost" | "refused";

let link: Link = "live";

/** An event of the window. Requests that were under way before it may never be answered. */
export const RECONNECTED = "reconnected";

function report(now: Link): void {
  if (now === "live" && link !== "live") dispatchEvent(new Event(RECONNECTED));
  link = now;
  dispatchEvent(new Event("link"));
}

export const useLink = (): Link => useLatest("link", () => link);

export interface Reader<Item> {
  /** `fresh`: they are the first of a connection. */
  items(items: Item[], fresh: boolean): void;
  ended(error?: ErrorData): void;
}

const BATCH_MS = 40;
/** The server sends a `beat` more often, so a connection that is silent for so long is broken. */
const LONGEST_SILENCE_MS = 30_000;
/** A browser does not try again by itself after an error page, such as a proxy sends. */
const AFTER_REFUSAL_MS = 3000;

/**
 * Reads a stream in batches, from where it left off if its messages have ids. A hidden tab lets go of its connection,
 * as a browser has only six for all tabs together. Gives the function that stops it.
 */
export function subscribe<Item>(name: StreamName, query: Record<string, string>, reader: Reader<Item>): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let pending: Item[] = [];
  let fresh = true;
  let after = "0";

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (pending.length === 0) return;
    reader.items(pending, fresh);
    [pending, fresh] = [[], false];
  }

  function stop(): void {
    source?.close();
    clearTimeout(timer);
    clearTimeout(retry);
    document.removeEventListener("visibilitychange", connect);
  }

  function end({ data }: MessageEvent<string>): void {
    flush();
    stop();
    reader.ended(JSON.parse(data) ?? undefined);
  }

  function reconnectIn(ms: number, state: Link): void {
    clearTimeout(retry);
    retry = setTimeout(() => {
      report(state);
      connect();
    }, ms);
  }

  const heard = (): void => reconnectIn(LONGEST_SILENCE_MS, "lost");

  function connect(): void {
    source?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    const opened = new EventSource(requestUrl(`stream/${name}`, { ...query, after }));
    source = opened;
    heard();
    opened.onopen = () => {
      flush();
      fresh = true;
      report("live");
    };
    opened.onmessage = ({ data, lastEventId }) => {
      after = lastEventId || after;
      pending.push(JSON.parse(data));
      timer ??= setTimeout(flush, BATCH_MS);
    };
    opened.onerror = () => {
      const isRefused = opened.readyState === EventSource.CLOSED;
      report(isRefused ? "refused" : "lost");
      if (isRefused) reconnectIn(AFTER_REFUSAL_MS, "refused");
    };
    for (const type of ["open", "message", "beat"]) opened.addEventListener(type, heard);
    opened.addEventListener("end", end);
    opened.addEventListener("failure", end);
  }

  document.addEventListener("visibilitychange", connect);
  connect();
  return stop;
}

/** Folds a stream that never ends by itself. */
export function useFolded<State, Item>(
  name: StreamName,
  query: Record<string, string>,
  initial: State,
  fold: (state: State, items: readonly Item[]) => State,
): { state: State; error: ErrorData | undefined } {
  const [state, setState] = useState(initial);
  const [error, setError] = useState<ErrorData | undefined>(undefined);
  useEffect(
    () => subscribe<Item>(name, query, { items: (items) => setState((old) => fold(old, items)), ended: setError }),
    [],
  );
  return { state, error };
}
