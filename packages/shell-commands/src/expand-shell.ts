import { posix } from "node:path";
import { codeOf, readShell, SUBSTITUTION } from "./read-shell.js";

/** Stands for the root in an expanded path, as the real one may hold spaces. */
export const ROOT = "/@root";

const ASSIGNMENT = /(?<![^\s;&|(])(\w+)=(?=("[^"]*"|'[^']*'|[^\s;&|)]*))/;
const REFERENCE = /\$(\w+)|\$\{(\w+)(?:\[0\])?(?::?[-=]([^{}]*)|(%\/\*))?\}/;
const VARIABLE = new RegExp(`${ASSIGNMENT.source}|${REFERENCE.source}`, "g");
/** Each round settles one level of variables and substitutions. */
const ROUNDS = 8;

function withVariables(text: string, script: string | undefined): string {
  const values = new Map([["PWD", "."]]);
  if (script) for (const name of ["0", "BASH_SOURCE"]) values.set(name, posix.join(ROOT, script));
  return text.replace(VARIABLE, (all: string, ...groups: (string | undefined)[]) => {
    const [assigned, value = "", bare, braced = "", fallback, folderOnly] = groups;
    if (assigned) {
      if (value.includes("$")) values.delete(assigned);
      else values.set(assigned, value.replace(/["']/g, ""));
      return all;
    }
    const known = values.get(bare ?? braced) ?? fallback;
    if (known === undefined) return all;
    return folderOnly ? posix.dirname(known) : known;
  });
}

/** What a command prints, for those with which a script finds its own place. */
export function printedBy(command: string): string | undefined {
  const [[program, ...args] = [], ...rest] = readShell(command).map(({ words }) =>
    words.filter((word) => !/^(-[-PLef]|CDPATH=)$/.test(word)),
  );
  // A variable that was filled in may have brought spaces.
  const path = args.join(" ");
  if (path.includes("$") || rest.some((words) => words.join(" ") !== "pwd")) return undefined;
  if (program === "pwd") return ".";
  if (program === "git" && path === "rev-parse --show-toplevel") return ROOT;
  if (!path || !/^(dirname|realpath|readlink|cd)$/.test(program ?? "")) return undefined;
  return program === "dirname" ? posix.dirname(path) : path;
}

/** Shell text with its simple variables and substitutions filled in. `script` is the file that holds it, if one does. */
export function expandShell(text: string, script?: string): string {
  let plain = codeOf(text).replace(/`([^`\n]*)`/g, "$$($1)");
  for (let round = 0, before = ""; round < ROUNDS && plain !== before; round++) {
    before = plain;
    plain = withVariables(plain, script).replace(SUBSTITUTION, (all, command: string) => printedBy(command) ?? all);
  }
  return plain;
}
