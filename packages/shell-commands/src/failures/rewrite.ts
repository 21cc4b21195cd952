// The text that is put around a user's commands. It is POSIX sh, and has no line break, so line numbers stay the same.
import type { Simple, Span } from "../syntax/tree.js";

export interface Edit extends Span {
  readonly before: string;
  readonly after: string;
  /** Stands in for the span. */
  readonly replacement?: string;
}

const around = ({ start, end }: Span, before: string, after: string): Edit => ({ start, end, before, after });

/** The status of the first command that failed in this shell. */
const FAILED = "_strict_failed";
const orFailed = (status: string): string => `\${${FAILED}:-${status}}`;

export const PRELUDE: string = `_strict_note() { [ "$1" = 0 ] || ${FAILED}=${orFailed("$1")}; return "$1"; }; `;

/** Notes a failure, and leaves `$?` as it is. Unlike `||`, it does not turn `set -e` off inside the command. */
export const noted = (span: Span): Edit => around(span, "{ ", "; _strict_note $?; }");

/** Makes a shell end with the failure that it has noted, or else with `status`. */
export function endingWithFailure(span: Span, status: "$?" | "0", isSeparated: boolean): Edit {
  return around(span, `${FAILED}=; `, `${isSeparated ? "" : ";"} exit ${orFailed(status)}`);
}

export const inSubshell = (span: Span): Edit => around(span, "( ", " )");

/** The same for an `exit` or `exec` on the way. */
export function leavingWithFailure(command: Simple): Edit[] {
  const [name, status] = command.words;
  if (name?.text === "exec") return [around(command, `{ [ -z "$${FAILED}" ] || exit "$${FAILED}"; `, "; }")];
  if (status) return [around(status, `\${${FAILED}:-`, "}")];
  return name ? [around(name, "", ` $${FAILED}`)] : [];
}

export interface Stage extends Span {
  /** The highest status that is no failure. Absent if its status does not count. */
  readonly passesUpTo: number | undefined;
  /** It stops reading early. `all`: the rest is read for it. `some`: only so much, as the writer may never end. */
  readonly drains: "all" | "some" | undefined;
}

const SIGPIPE_STATUS = 141;
const DRAINS = {
  all: "cat >/dev/null",
  some: "dd bs=65536 count=64 >/dev/null 2>&1; [ $(dd bs=1 count=1 2>/dev/null | wc -c) = 0 ] || echo _strict_cut=1",
};

/**
 * `pipefail` for any shell. Each stage writes its status to the descriptor `statuses`, and a last one reads them all.
 * Meanwhile `output` holds the real stdout. The user's commands see neither.
 */
export function withPipefail(stages: readonly Stage[], statuses: number, output: number): Edit[] {
  const edits = stages.map((stage, at) => {
    const drain = stage.drains ? `; ${DRAINS[stage.drains]}` : "";
    return around(stage, `( trap '{ echo _strict_s${at}=$?${drain}; } >&${statuses}' EXIT; ( `, ` ) ${statuses}>&- )`);
  });
  const last = stages.length - 1;
  const failures = stages.slice(0, last).flatMap(({ passesUpTo }, at) => {
    const name = `_strict_s${at}`;
    return passesUpTo === undefined
      ? []
      : `!_strict_cut && ${name} > ${passesUpTo} && ${name} != ${SIGPIPE_STATUS} ? ${name} : `;
  });
  const unknown = stages.map((_, at) => `_strict_s${at}=1`).join(" ");
  const read = `_strict_cut=0 ${unknown}; while read -r _strict_s; do eval "$_strict_s"; done; exit $((${failures.join("")}_strict_s${last}))`;
  const whole = { start: stages[0]?.start ?? 0, end: stages[last]?.end ?? 0 };
  return [...edits, around(whole, "{ { ", `; } ${statuses}>&1 >&${output} ${output}>&- | ( ${read} ); } ${output}>&1`)];
}

/** Edits nest. Of two with the same span, the later one is the outer. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const innerFirst = edits.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const insertions = [
    ...innerFirst.map(({ end, after }) => ({ at: end, text: after, next: end })),
    ...innerFirst.toReversed().map(({ start, end, before, replacement }) => ({
      at: start,
      text: before + (replacement ?? ""),
      next: replacement === undefined ? start : end,
    })),
  ].sort((a, b) => a.at - b.at);
  let [result, from] = ["", 0];
  for (const insertion of insertions) {
    result += text.slice(from, insertion.at) + insertion.text;
    from = insertion.next;
  }
  return result + text.slice(from);
}
