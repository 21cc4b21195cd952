import { type ErrorData, PROGRAM } from "@dogged/errors";
import { useEffect, useState } from "preact/hooks";
import type { CallInput, CallName, CallResult } from "../../server/calls.js";
import { requestUrl } from "./route.js";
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
  const { id, parent } = input as { id?: string; parent?: string };
  return post(`call/${name}`, input, id, parent);
}

/**
 * Asks, and again whenever `version` changes, one request at a time. `stale`: the answer is to an earlier input, and is
 * there only so that the page does not flicker.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  version?: unknown,
): Answer<CallResult<Name>> & { readonly stale: boolean } {
  const key = JSON.stringify([name, input]);
  const [last, setLast] = useState<Answer<CallResult<Name>> & { key?: string; version?: unknown }>({});
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    if (busy || (last.key === key && last.version === version)) return;
    setBusy(true);
    void call(name, input).then((answer) => {
      setLast({ ...answer, key, version });
      setBusy(false);
    });
  }, [key, version, busy, last]);
  return { value: last.value, error: last.error, stale: last.key !== key };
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
