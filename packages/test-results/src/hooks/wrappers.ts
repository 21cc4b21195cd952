import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { ifReadable } from "@dogged/system";
import { entriesOf, textOf } from "../project.js";

const SCRIPT_TABLES = ["package.json", "Makefile", "makefile", "GNUmakefile", "justfile", "Taskfile.yml"];
const WORKSPACES = ["packages", "apps"];
const SCRIPT = /(\.(sh|bash|mk)|(^|\/)(bin|scripts?)\/[\w-]+|^\.\/[\w-]+)$/;
const MOST_PATHS = 600;
const LARGEST_SCRIPT = 200_000;

/** The command, and the scripts that it may reach. It is a guess, used only to see which variables they set. */
export function reachableText(command: string, cwd: string): string {
  const wordsOf = (text: string): string[] => text.split(/[\s"'`;&|()@=]+/);
  const packages = WORKSPACES.flatMap((parent) => entriesOf(join(cwd, parent)).map(({ name }) => join(parent, name)));
  const paths = new Set([".", ...wordsOf(command), ...packages].map((word) => resolve(cwd, word)));
  const texts = [command];
  let visited = 0;
  for (const path of paths) {
    if (++visited > MOST_PATHS) break;
    const stats = ifReadable(() => statSync(path, { throwIfNoEntry: false }));
    if (stats?.isDirectory()) for (const name of SCRIPT_TABLES) paths.add(join(path, name));
    if (!stats?.isFile() || stats.size > LARGEST_SCRIPT) continue;
    const text = textOf(path) ?? "";
    texts.push(text);
    for (const word of wordsOf(text)) if (word.length < 200 && SCRIPT.test(word)) paths.add(resolve(cwd, word));
  }
  return texts.join("\n");
}

export interface HookVariable {
  readonly name: string;
  /** What the hook puts before the user's value. */
  readonly addition: string;
  readonly separator: string;
  /** The value that holds if the variable is empty. */
  readonly otherwise?: string | undefined;
  /** The programs that read it. */
  readonly programs: readonly string[];
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/**
 * A script for `folder`, on the PATH, that puts the hook back into a variable that the command set anew, and then
 * becomes the real program. A version manager's shim can lead back to it, so shims are passed over the second time.
 */
export function wrapperScript(folder: string, program: string, variable: HookVariable): string {
  const { name, addition, separator, otherwise = "" } = variable;
  return `#!/bin/sh
_hook=${quoted(addition)} _own=${quoted(folder)} _value=\${${name}:-${quoted(otherwise)}}
case $_value in *"$_hook"*) ;; *) export ${name}="$_hook\${_value:+${separator}$_value}" ;; esac
_again=$DOGGED_WRAPPED _rest=:$PATH:
_rest=\${_rest##*":$_own:"}
export DOGGED_WRAPPED=$$
while [ -n "$_rest" ]; do
  _folder=\${_rest%%:*} _rest=\${_rest#*:}
  case $_again:$_folder in $$:*/shims) continue ;; esac
  if [ -f "$_folder/${program}" ] && [ -x "$_folder/${program}" ]; then exec "$_folder/${program}" "$@"; fi
done
echo "${program}: not found" >&2
exit 127
`;
}
