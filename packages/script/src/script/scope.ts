import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";
import type { ItemSlot } from "@dogged/core";

/** The script itself, or one item of a fan-out or a pipeline. */
export interface Branch {
  /** The indexes of the items that it is inside. */
  readonly path: string;
  /** The call whose outcome it got last. */
  last: string;
}

/** One attempt of a `retry`. */
export interface RetryAttempt {
  readonly failed: string[];
  /** For its first agent call, which takes it away. */
  feedback?: string | undefined;
}

/** Where in a script some code runs. It follows the code across `await` and timers. */
export interface Scope {
  readonly branch: Branch;
  /** Outermost first. */
  readonly retries: readonly RetryAttempt[];
  /** Inside a `fanOut` with a limit. */
  readonly slot?: ItemSlot | undefined;
  /** The `step` that it is inside. */
  readonly step?: string;
  /** Takes an error that the script's code left unhandled. */
  onUncaught(error: unknown): void;
}

const storage = new AsyncLocalStorage<Scope | undefined>();

export function currentScope(): Scope | undefined {
  return storage.getStore();
}

/** With no scope, `work` is the host's own code again. */
export function inScope<Value>(scope: Scope | undefined, work: () => Value): Value {
  return storage.run(scope, work);
}

/** A signal that follows `signal`, and whose listeners count as the script's code. */
export function signalInScope(scope: Scope, signal: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => inScope(scope, () => controller.abort(signal.reason));
  setMaxListeners(0, controller.signal);
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort, { once: true });
  return controller.signal;
}
