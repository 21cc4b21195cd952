import { realpathSync } from "node:fs";
import { type Host, pathWithin, shellWord } from "@dogged/core";

/** Whoever stands in a folder of the project expects a command to run there, and checks do not. */
export function warnOfCheckPlace({ project: { root }, warn }: Host, cwd: string, checkDir: string | undefined): void {
  const folder = checkDir === undefined && pathWithin(root, realpathSync(cwd));
  if (!folder) return;
  warn(
    `The checks run in the project's root, ${root}. To run them in ${folder}, add --check-dir ${shellWord(folder)}.`,
  );
}
