import { posix } from "node:path";
import type { GraphNode } from "../graph.js";

const LAUNCHERS =
  /^(?:\.|source|exec|env|time|then|else|do|if|!|(?:ba|z|da|k)?sh|node|tsx|bun|deno|python[\d.]*|ruby|perl|php|npx|run)$/;
/** To them `-e` is an option, and to other interpreters it introduces code. */
const SHELLS = /^(?:ba|z|da|k)?sh$/;
const FILE_NAME = /^[\w@+.][\w@+./ -]*$/;

/**
 * The files in the workspace that a shell command runs as programs: `./gen.sh`, or `node tools/gen.js`. It reads the
 * text alone, so it misses a script that is named through a variable, after a `cd`, or by another script.
 */
export function scriptsIn(command: string): string[] {
  const found = command.split(/[;&|\n()]/).flatMap((simple) => {
    const words = (simple.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    const at = words.findIndex((word) => !LAUNCHERS.test(word) && !/^(?:-|\w+=)/.test(word));
    const program = words[at] ?? "";
    const isInline = (words.slice(0, at).some((word) => SHELLS.test(word)) ? /^-[a-z]*c$/ : /^-[cepm]$/).test(
      words[at - 1] ?? "",
    );
    const isLaunched = words.slice(0, at).some((word) => LAUNCHERS.test(word));
    const isFile = program.includes("/") || (isLaunched && program.includes("."));
    return isFile && !isInline && FILE_NAME.test(program) ? [posix.normalize(program)] : [];
  });
  return [...new Set(found)].filter((path) => !/^\.\.?(?:\/|$)/.test(path));
}

export const scriptsOf = ({ kind, spec }: GraphNode): string[] => (kind === "run" ? scriptsIn(String(spec)) : []);
