import { setMaxListeners } from "node:events";

/**
 * Calls `listener` once `signal` is aborted, until the returned function is called.
 * On Node 20, `AbortSignal.any` would leave something on a long-lived signal for each call ever made.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  setMaxListeners(0, signal);
  if (signal.aborted) listener();
  else signal.addEventListener("abort", listener, { once: true });
  return () => signal.removeEventListener("abort", listener);
}

/** Gives `work` a signal that follows these, and that also fires once the work is over. */
export async function withSignal<Value>(
  signals: readonly AbortSignal[],
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const own = new AbortController();
  setMaxListeners(0, own.signal);
  const listeners = signals.map((signal) => onAbort(signal, () => own.abort(signal.reason)));
  try {
    return await work(own.signal);
  } finally {
    for (const stopListening of listeners) stopListening();
    // With no reason given, each abort would make an error and its stack.
    own.abort("over");
  }
}
