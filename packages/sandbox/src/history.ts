// Git has a copy of every hidden file that was ever committed. Such a repository is hidden too, and the process gets
// one in its place that has the other files of HEAD. It is read-only, as a commit or a stash made there would be lost.
import { mkdirSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Environment } from "@dogged/core";
import { runGit } from "@dogged/workspace";
import type { FolderView } from "./agent-folders.js";
import { entryAt, holds, realPath, unique } from "./paths.js";
import type { Checkout } from "./repository.js";

export interface History extends Pick<FolderView, "hide" | "links"> {
  /** The HEAD of the repository that stands in, if there is one, and its place. Git refuses a HEAD that is a link. */
  readonly head?: readonly [source: string, path: string] | undefined;
}

const ancestorsOf = (path: string): string[] => (path === "/" ? [path] : [path, ...ancestorsOf(dirname(path))]);

type Git = (args: string[], input?: string) => Promise<string>;

/** Paths are bytes to git, so each byte is one character here. No fetch may start, as it would run outside the sandbox. */
function gitIn(cwd: string, env: Environment): Git {
  return async (args, input = "") => {
    const options = { input: Buffer.from(input, "latin1"), env: { GIT_ALLOW_PROTOCOL: "none" } };
    return (await runGit(cwd, ["--literal-pathspecs", ...args], env, options)).output.toString("latin1");
  };
}

async function knowsAny(git: Git, top: string, hidden: readonly string[]): Promise<boolean> {
  const isInSubmodule = (path: string): boolean =>
    ancestorsOf(path).some((folder) => folder !== top && holds(top, folder) && entryAt(join(folder, ".git")));
  if (hidden.length === 0 || hidden.some(isInSubmodule)) return hidden.length > 0;
  return Boolean(
    (await git(["ls-files", "--", ...hidden])) || (await git(["rev-list", "--all", "--max-count=1", "--", ...hidden])),
  );
}

async function copyWithout(hidden: readonly string[], top: string, copy: string, env: Environment): Promise<void> {
  const git = gitIn(top, env);
  const left = hidden.map((path) => Buffer.from(relative(top, path)).toString("latin1"));
  const head = (await git(["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"])).trim();
  const entries = (head ? await git(["ls-tree", "-r", "-z", head]) : "")
    .split("\0")
    .filter((entry) => entry && !left.some((path) => holds(path, entry.slice(entry.indexOf("\t") + 1))));
  const blobs = entries.flatMap((entry) => /^\d+ blob (\w+)/.exec(entry)?.[1] ?? []);

  mkdirSync(copy, { recursive: true });
  const own = gitIn(top, { PATH: env.PATH, GIT_DIR: copy, GIT_WORK_TREE: top, GIT_CONFIG_NOSYSTEM: "1" });
  await own(["init", "--template=", `--object-format=${head.length === 64 ? "sha256" : "sha1"}`]);
  await own(["config", "diff.ignoreSubmodules", "all"]);
  await git(["pack-objects", "--window=0", join(copy, "objects/pack/pack")], blobs.map((id) => `${id}\n`).join(""));
  await own(["update-index", "-z", "--index-info"], entries.map((entry) => `${entry}\0`).join(""));
  const author = ["-c", "user.name=Dogged", "-c", "user.email=dogged@localhost"];
  const tree = (await own(["write-tree"])).trim();
  const commit = await own([...author, "commit-tree", tree], `The files of ${head}. The sandbox hides the history.\n`);
  await own(["update-ref", "HEAD", commit.trim()]);
}

/** What keeps `hidden` from being read through git. The repository that takes the place of `checkout`'s is made at `copy`. */
export async function hideHistory(
  hidden: readonly string[],
  checkout: Checkout | undefined,
  copy: string,
  env: Environment,
): Promise<History> {
  const paths = hidden.map(realPath);
  // Git is not asked about other repositories, since an agent may have made them.
  const others = unique(paths.flatMap(ancestorsOf))
    .map((folder) => realPath(join(folder, ".git")))
    .filter((path) => path !== checkout?.common && entryAt(path)?.isDirectory());
  const inside = paths.filter((path) => checkout && holds(checkout.top, path));
  if (!checkout || !(await knowsAny(gitIn(checkout.top, env), checkout.top, inside)))
    return { hide: others, links: [] };
  await copyWithout(inside, checkout.top, copy, env);
  const pair = (name: string): [string, string] => [join(copy, name), join(checkout.own, name)];
  const links = readdirSync(copy).flatMap((name) => (name === "HEAD" ? [] : [pair(name)]));
  return { hide: [...others, checkout.common], links, head: pair("HEAD") };
}
