import { relative } from "node:path";
import { firstLine, listed } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import type { EventOf } from "../run/events.js";
import type { CallRecord, Execution, ScriptRun } from "../run/state.js";
import type { Call, Outcome } from "./call.js";
import { hashInputs } from "./inputs.js";
import type { RecordedCalls } from "./recorded-calls.js";
import type { Writers } from "./writers.js";

export type Miss = Pick<EventOf<"script.missed">, "reason" | "message" | "replaces">;

export const NEW_CALL: Miss = { reason: "new", message: "It is a new call." };

/** What the script had been given when it made a call. */
export interface Past {
  /** Of the writing calls, the one made in the latest epoch. */
  readonly write: { readonly call: string; readonly epoch: number } | undefined;
  /** The epoch of each writing call. */
  readonly writes: ReadonlyMap<string, number>;
  readonly writers: Writers;
}

/** A file's change is no reason to miss if the call itself made it, or one that comes after it in the script. */
async function changedInputs(run: ScriptRun, { inputs = {}, epoch }: Execution, past: Past): Promise<string[]> {
  const hashes = Object.entries(await hashInputs(Object.keys(inputs)));
  const writers = await past.writers.of(hashes.flatMap(([path, hash]) => (hash === inputs[path] ? [] : [path])));
  const isOwn = (calls: readonly string[]): boolean =>
    calls.length > 0 && calls.every((call) => (past.writes.get(call) ?? epoch) <= epoch);
  return [...writers].flatMap(([path, calls]) => (isOwn(calls) ? [] : [relative(run.state.root, path)]));
}

async function isRedefined({ definition }: Call<unknown>, execution: Execution): Promise<boolean> {
  try {
    return definition !== undefined && (await definition.hash()) !== execution.definition;
  } catch (error) {
    // Making the call anew meets the same error, and throws it in the script.
    if (isDoggedError(error)) return true;
    throw error;
  }
}

/** Why an execution of this very call cannot serve it; `undefined` if it can. Without `outcome`, it is unfinished. */
export async function whyStale(
  run: ScriptRun,
  call: Call<unknown>,
  execution: Execution,
  outcome: Outcome | undefined,
  past: Past,
): Promise<Miss | undefined> {
  const { retryUpTo, epoch } = run.state.data;
  if (outcome?.error !== undefined && !execution.overcome && (execution.order ?? 0) <= retryUpTo) {
    return { reason: "failed", message: `It failed before: ${firstLine(run.host.redact(outcome.error), 200)}` };
  }
  if (call.readsWorkspace && past.write && past.write.epoch > execution.epoch) {
    return { reason: "after-write", message: `It follows ${past.write.call}, which ran anew and may have written.` };
  }
  if (execution.epoch < epoch && (await isRedefined(call, execution))) {
    return { reason: "changed", message: `Its ${call.definition?.what} changed.` };
  }
  const inputs = await changedInputs(run, execution, past);
  return inputs.length > 0 ? { reason: "input-changed", message: `Its input changed: ${listed(inputs)}.` } : undefined;
}

/** Why a call has no record; `undefined` if the script has simply not been this far before. */
export function whyUnknown(record: CallRecord, recorded: RecordedCalls, hasDiverged: boolean): Miss | undefined {
  const earlier = recorded.counterpart(record, hasDiverged);
  if (!earlier) return hasDiverged && recorded.hasUnused(record) ? NEW_CALL : undefined;
  const names = Object.keys({ ...earlier.fields, ...record.fields });
  const changed = names.filter((name) => earlier.fields[name] !== record.fields[name]);
  if (changed.length === 0) return NEW_CALL;
  return { reason: "changed", message: `Its ${changed.join(" and ")} changed.`, replaces: earlier.call };
}
