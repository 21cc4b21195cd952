import { posix } from "node:path";

/** Stands for the root in an expanded path, as the real one may hold spaces. */
export const ROOT = "/@root";

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./.source;
const HERE_DOCUMENT = /<<-?\s*["']?([A-Za-z_]\w*)["']?([^\n]*\n).*?^\t*\1$/gms;
const COMMENT = new RegExp(`(${QUOTED})|(?<![^\\s;])#[^\\n]*`, "gs");
const BRACKET = new RegExp(`${QUOTED}|[()]`, "gs");
const ASSIGNMENT = /(?<![^\s;&|(])(\w+)=(?=("[^"]*"|'[^']*'|[^\s;&|)]*))/;
const REFERENCE = /\$(\w+)|\$\{(\w+)(?:\[0\])?(?::?[-=]([^{}]*)|(%\/\*))?\}/;
const VARIABLE = new RegExp(`${ASSIGNMENT.source}|${REFERENCE.source}`, "g");
const SUBSTITUTION = /\$\(([^()]*)\)/g;
/** Each round settles one level of variables and substitutions. */
const ROUNDS = 8;

const unquoted = (text: string): string => text.replace(/["']/g, "");

function withVariables(text: string, script: string | undefined): string {
  const values = new Map([["PWD", "."]]);
  if (script) for (const name of ["0", "BASH_SOURCE"]) values.set(name, posix.join(ROOT, script));
  return text.replace(VARIABLE, (all: string, ...groups: (string | undefined)[]) => {
    const [assigned, value = "", bare, braced = "", fallback, folderOnly] = groups;
    if (assigned) {
      if (value.includes("$")) values.delete(assigned);
      else values.set(assigned, unquoted(value));
      return all;
    }
    const known = values.get(bare ?? braced) ?? fallback;
    if (known === undefined) return all;
    return folderOnly ? posix.dirname(known) : known;
  });
}

/** What a command prints, for those with which a script finds its own place. */
export function printedBy(command: string): string | undefined {
  const text = unquoted(command)
    .replace(/ -[-PLef](?= |$)| *[\d&]?> *\S*[^\s;]|^CDPATH= /g, "")
    .trim();
  if (text.includes("$")) return undefined;
  if (text === "pwd") return ".";
  if (text === "git rev-parse --show-toplevel") return ROOT;
  const [, program, path = ""] = /^(dirname|realpath|readlink|cd) (.+?)(?: *(?:&&|;) *pwd)?$/.exec(text) ?? [];
  return program && (program === "dirname" ? posix.dirname(path) : path);
}

/**
 * Shell text made plain for `commandsIn`: without comments and here-documents, with simple variables filled in,
 * and with each subshell between `pushd` and `popd`. `script` is the file that holds the text, if one does.
 */
export function plainShell(text: string, script?: string): string {
  let plain = text
    .replace(/\\\r?\n/g, " ")
    .replace(HERE_DOCUMENT, "$2")
    .replace(COMMENT, "$1")
    .replace(/`([^`\n]*)`/g, "$$($1)");
  for (let round = 0, before = ""; round < ROUNDS && plain !== before; round++) {
    before = plain;
    plain = withVariables(plain, script).replace(SUBSTITUTION, (all, command: string) => printedBy(command) ?? all);
  }
  const subshells = (part: string): string => {
    if (part === "(") return "; pushd .; ";
    if (part === ")") return "; popd; ";
    // A substitution inside quotes runs all the same.
    const inside = part.startsWith('"') ? [...part.matchAll(SUBSTITUTION)] : [];
    return [part, ...inside.map(([, command]) => `; pushd .; ${command}; popd; `)].join("");
  };
  return plain.replace(BRACKET, subshells);
}
