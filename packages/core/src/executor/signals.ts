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
