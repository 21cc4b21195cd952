import { type ErrorData, PROGRAM } from "@dogged/errors";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CallInput, CallName, CallResult } from "../../server/calls.js";
import { requestUrl } from "./route.js";
import { RECONNECTED } from "./stream.js";
import { useEventCount } from "./viewport.js";
import { keepWarnings } from "./warnings.js";

export interface Answer<Value> {
  readonly value?: Value | undefined;
  readonly error?: ErrorData | undefined;
}

/** Never rejects. Warnings are kept for the run `id`, or else for the one that has started, which is shown next. */
export async function post<Value>(path: string, input: object, id?: string, parent?: string): Promise<Answer<Value>> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(requestUrl(path), { method: "POST", headers, body: JSON.stringify(input) });
    const { value, error, warnings } = await response.json();
    keepWarnings(id ?? value?.id ?? value?.run ?? parent, warnings);
    return { value, error };
  } catch (cause) {
    const message = `The dashboard does not answer (${cause}).`;
    return { error: { code: "unreachable", message, hint: `Check that \`${PROGRAM} ui\` is still running.` } };
  }
}

export function call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Answer<CallResult<Name>>> {
  const { id, run, parent = run } = input as { id?: string; run?: string; parent?: string };
  return post(`call/${name}`, input, id, parent);
}

export type Loaded<Value> = Answer<Value> & {
  /** The answer is to an earlier input, and is there only so that the page does not flicker. */
  readonly stale: boolean;
};

const RETRY_MS = 1000;

/**
 * Asks, and again whenever `key` or `version` changes, one request at a time. It keeps trying while the dashboard cannot
 * be reached, and gives up on a request that was sent before the connection broke.
 */
export function useLoad<Value>(key: string, load: () => Promise<Answer<Value>>, version?: unknown): Loaded<Value> {
  const [last, setLast] = useState<Answer<Value> & { key?: string; version?: unknown; isDue?: boolean }>({});
  const [awaited, setAwaited] = useState<object | undefined>(undefined);
  const latest = useRef(awaited);
  const reconnections = useEventCount(RECONNECTED);
  useEffect(() => setAwaited(undefined), [reconnections]);
  useEffect(() => {
    if (awaited || (last.key === key && last.version === version && !last.isDue)) return;
    const request = load();
    latest.current = request;
    setAwaited(request);
    void request.then(({ value, error }) => {
      if (latest.current !== request) return;
      const kept = error?.code === "unreachable" && last.key === key ? last.value : value;
      setLast({ value: kept, error, key, version });
      setAwaited(undefined);
    });
  }, [key, version, awaited, last]);
  useEffect(() => {
    if (last.error?.code !== "unreachable" || last.isDue) return undefined;
    const timer = setTimeout(() => setLast({ ...last, isDue: true }), RETRY_MS);
    return () => clearTimeout(timer);
  }, [last]);
  return { value: last.value, error: last.error, stale: last.key !== key };
}

export function useCall<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  version?: unknown,
): Loaded<CallResult<Name>> {
  return useLoad(JSON.stringify([name, input]), () => call(name, input), version);
}

export interface Action {
  readonly busy: boolean;
  readonly error: ErrorData | undefined;
  /** `requestId` stays the same until an answer comes, so that trying again after a lost one does nothing twice. */
  perform<Value>(work: (requestId: string) => Promise<Answer<Value>>, done?: (value: Value) => void): void;
}

export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ErrorData | undefined>(undefined);
  const [requestId, setRequestId] = useState(() => crypto.randomUUID());
  return {
    busy,
    error,
    perform(work, done): void {
      if (busy) return;
      setBusy(true);
      void work(requestId).then((answer) => {
        if (answer.error?.code !== "unreachable") setRequestId(crypto.randomUUID());
        setBusy(false);
        setError(answer.error);
        if (answer.value !== undefined) done?.(answer.value);
      });
    },
  };
}
