import { analyse, type Cause } from "./failures/analysis.js";

export interface HiddenFailure {
  /** The part of the text that may fail unnoticed. */
  readonly command: string;
  readonly cause: Cause;
  readonly message: string;
}

const LONGEST_QUOTE = 80;
const BECAUSE: Readonly<Record<Cause, string>> = {
  "later-command": "only the status of the last command counts",
  pipe: "a pipe has the status of its last command",
};

/**
 * The command for `/bin/sh -c` in which no failure is hidden. It runs the same commands with the same output, and ends
 * with the status of the first that failed. The same string if it hides none, or if its syntax is not certain.
 */
export function strictCommand(command: string): string {
  return analyse(command).strict;
}

/** The verdicts that a command would hide, for a warning. Chores such as `mkdir` and `cd` are left out. */
export function hiddenFailures(command: string): HiddenFailure[] {
  return analyse(command).hidden.map(({ command: part, cause }) => {
    const line = part.replace(/\s+/g, " ");
    const quote = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE - 1)}…` : line;
    return { command: part, cause, message: `A failure of \`${quote}\` would be hidden, as ${BECAUSE[cause]}.` };
  });
}
