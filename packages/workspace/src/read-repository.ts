import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ifReadable } from "@dogged/system";
import { MAY_SAY_NO, recordsOf, userGit } from "./git.js";
import type { GitDirectory } from "./git-directory.js";
import { readPatterns } from "./ignore-patterns.js";
import { type RawPath, toText } from "./names.js";

/** What git knows of one checkout. Paths are relative to its top level. */
export interface Repository {
  /** The ignore patterns that come from outside its files. */
  readonly patterns: readonly string[];
  readonly ignoreCase: boolean;
  readonly files: readonly RawPath[];
  readonly submodules: readonly RawPath[];
}

export const NO_REPOSITORY: Repository = { patterns: ["node_modules"], ignoreCase: false, files: [], submodules: [] };

export async function readRepository(root: string, { common }: GitDirectory): Promise<Repository> {
  const setting = async (type: string, name: string): Promise<string | undefined> =>
    recordsOf(await userGit(root, ["config", "-z", type, "--get", name], MAY_SAY_NO))[0];
  const [index, excludesFile, ignoreCase] = await Promise.all([
    userGit(root, ["ls-files", "--stage", "-z"]).then(recordsOf),
    setting("--path", "core.excludesFile"),
    setting("--bool", "core.ignoreCase"),
  ]);
  const fallback = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  const global = excludesFile === "" ? [] : [resolve(root, excludesFile ? toText(excludesFile) : fallback)];
  const paths = (submodules: boolean): RawPath[] =>
    index.filter((line) => line.startsWith("160000") === submodules).map((line) => line.slice(line.indexOf("\t") + 1));
  return {
    patterns: [...global, join(common, "info", "exclude")].flatMap(
      (file) => ifReadable(() => readPatterns(file)) ?? [],
    ),
    ignoreCase: ignoreCase === "true",
    files: paths(false),
    submodules: paths(true),
  };
}
