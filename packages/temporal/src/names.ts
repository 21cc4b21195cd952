import { type CallOrigin, fileNameFor } from "@dogged/core";

export type CallName = Pick<CallOrigin, "run" | "step" | "attempt" | "call">;

export const REF_ROOT = "refs/dogged/";

/** Temporal's SQL stores hold ids of up to 255 bytes. */
const part = (text: string): string => (/^[\w.+~-]{1,80}$/.test(text) ? text : fileNameFor(text));

/** The same for every owner of the run, which is how a resumed coordinator finds its calls. */
export function workflowIdOf({ run, step, attempt, call }: CallName): string {
  return `dogged/${part(run)}/${part(step)}/${attempt}/${part(call)}`;
}

/** The folder of a call's refs on the git remote. */
export function refPrefixOf({ run, step, attempt, call }: CallName): string {
  return `${REF_ROOT}${fileNameFor(run)}/${fileNameFor(`${step}/${attempt}/${call}`)}/`;
}

/** A ref is named for its commit, so a late push replaces nothing. */
export const jobRef = (prefix: string, commit: string): string => `${prefix}job-${commit}`;
export const resultRef = (prefix: string, commit: string): string => `${prefix}result-${commit}`;
