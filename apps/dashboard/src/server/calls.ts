import { DoggedError } from "@dogged/errors";
import type { CallOptions, Dogged } from "@dogged/sdk";

/** The operations that the page may call, each with the fields that it may give. None of them names a command to run. */
const CALLS = {
  graph: ["id"],
  node: ["id", "node"],
  turns: ["id", "full"],
  diff: ["id", "step"],
  lineage: ["id"],
  artifacts: ["id"],
  artifact: ["id", "path"],
  planRerun: ["parent", "from", "all", "rollback", "acceptDrift", "repeatEffects"],
  pause: ["id", "requestId"],
  cancel: ["id", "requestId"],
  send: ["id", "requestId", "text"],
  approve: ["id", "requestId", "node", "comment", "tree"],
  reject: ["id", "requestId", "node", "comment", "tree"],
  resume: ["id", "limits"],
  rerun: ["parent", "requestId", "expect", "from", "all", "rollback", "acceptDrift", "repeatEffects"],
} as const satisfies { readonly [Name in keyof Dogged]?: readonly string[] };

/** These drive a run, which is left to a process of its own: closing the dashboard must stop nothing. */
const LAUNCHES: ReadonlySet<string> = new Set(["resume", "rerun"]);

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = Parameters<Dogged[Name]>[0];
export type CallResult<Name extends CallName> = Awaited<ReturnType<Dogged[Name]>>;

export function isCallName(name: string): name is CallName {
  return Object.hasOwn(CALLS, name);
}

export function callOperation(dogged: Dogged, name: CallName, input: object): Promise<unknown> {
  const allowed: readonly string[] = CALLS[name];
  const stray = Object.keys(input).find((field) => !allowed.includes(field));
  if (stray !== undefined) {
    throw new DoggedError("invalid-input", `The dashboard's ${name} takes no ${JSON.stringify(stray.slice(0, 80))}.`, {
      hint: `It takes: ${allowed.join(", ")}.`,
    });
  }
  // The operation checks its own input.
  const operation = dogged[name] as (input: object, options?: CallOptions) => Promise<unknown>;
  return operation(LAUNCHES.has(name) ? { ...input, detach: true } : input);
}
