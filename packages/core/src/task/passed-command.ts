import { looksLikeCheck, strictCommand } from "@dogged/shell-commands";
import type { CommandResult } from "../contracts/executor.js";
import type { Attempt } from "../contracts/step-type.js";
import type { Verified } from "../contracts/verified.js";
import { identityOf } from "../verify/verified.js";
import type { Footprint } from "./footprint.js";

interface Command extends Pick<Verified, "env"> {
  readonly command: string;
  readonly strict?: boolean | undefined;
  readonly cwd: string;
  readonly timeoutMs: number;
  readonly reads?: string[] | undefined;
  readonly external?: boolean | undefined;
}

/** Puts the result of a command on record, if the command can be run again without harm. */
export function noteCommand(attempt: Attempt, given: Command, result: CommandResult, footprint?: Footprint): void {
  const { command: text, strict, cwd: root, env, timeoutMs, reads, external } = given;
  if (external || !footprint || result.outcome !== "exited") return;
  // What changes beside a check may be another step's work, so only other commands must have changed nothing.
  const isCheck = looksLikeCheck(text);
  if (!isCheck && (!reads?.length || footprint.changes.length > 0)) return;
  const failed = result.exitCode !== 0 || undefined;
  const work: Verified = {
    ...{ step: attempt.step, run: attempt.runId, root, env, timeoutMs, at: result.endedAt },
    tree: footprint.start ?? footprint.before,
    checks: [strict ? strictCommand(text) : text],
    command: { text: strict ? text : undefined, isCheck, reads, failed },
  };
  const identity = failed && identityOf(work);
  if (!failed || attempt.verified.some((known) => identityOf(known) === identity)) attempt.recordVerified([work]);
}
