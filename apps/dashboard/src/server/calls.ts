import { DoggedError } from "@dogged/errors";
import { type Dogged, openDogged } from "@dogged/sdk";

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

/** These only read what is stored. The others depend on the config, which may have changed since the dashboard began. */
const READS: ReadonlySet<string> = new Set(["graph", "node", "turns", "diff", "lineage", "artifacts", "artifact"]);

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = Parameters<Dogged[Name]>[0];
export type CallResult<Name extends CallName> = Awaited<ReturnType<Dogged[Name]>>;

export function isCallName(name: string): name is CallName {
  return Object.hasOwn(CALLS, name);
}

/** What an action warns of is added to `warnings`, also if it then fails. */
export async function callOperation(
  dogged: Dogged,
  name: CallName,
  input: object,
  warnings: Set<string>,
): Promise<unknown> {
  const allowed: readonly string[] = CALLS[name];
  const stray = Object.keys(input).find((field) => !allowed.includes(field));
  if (stray !== undefined) {
    throw new DoggedError("invalid-input", `The dashboard's ${name} takes no ${JSON.stringify(stray.slice(0, 80))}.`, {
      hint: `It takes: ${allowed.join(", ")}.`,
    });
  }
  const onWarning = (message: string): void => {
    warnings.add(message);
    dogged.runtime.host.warn(message);
  };
  const current = READS.has(name) ? dogged : await openDogged({ ...dogged.options, cwd: dogged.cwd, onWarning });
  // The operation checks its own input.
  const operation = current[name] as (input: object) => Promise<unknown>;
  return operation(LAUNCHES.has(name) ? { ...input, detach: true } : input);
}
