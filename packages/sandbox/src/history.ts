// Git has a copy of every hidden file that was ever committed. Such a repository is hidden too, and the process gets
// one in its place that has the other files of HEAD. It is read-only, as a commit or a stash made there would be lost.
import { mkdirSync, readdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Environment } from "@dogged/core";
import { ignoring } from "@dogged/errors";
import { runGit } from "@dogged/workspace";
import type { FolderView } from "./agent-folders.js";
import { entryAt, holds, realPath, textAt, unique } from "./paths.js";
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

/** The git directory that has the history of the checkout at `folder`, which may be a linked worktree or a submodule. */
function historyAt(folder: string): string | undefined {
  const dotGit = join(folder, ".git");
  const pointer = /^gitdir: (.+)/.exec(textAt(dotGit))?.[1];
  const own = resolve(folder, pointer ?? dotGit);
  const common = realPath(resolve(own, textAt(join(own, "commondir")).trim()));
  return entryAt(common)?.isDirectory() ? common : undefined;
}

/** `names` are relative to the top. A clone that lacks old trees cannot tell, and so counts as knowing them. */
async function knowsAny(git: Git, names: readonly string[]): Promise<boolean> {
  if (names.length === 0) return false;
  const search = ["rev-list", "--all", "--reflog", "--full-history", "--max-count=1", "--", ...names];
  return Boolean(await git(["ls-files", "--", ...names])) || (await git(search).catch(ignoring("git-failed"))) !== "";
}

async function copyWithout(names: readonly string[], top: string, copy: string, env: Environment): Promise<void> {
  const git = gitIn(top, env);
  const left = names.map((name) => Buffer.from(name).toString("latin1"));
  // What a sparse checkout leaves out would seem deleted, and a partial clone does not have it.
  const tagged = new Set((await git(["ls-files", "-t", "-z"])).split("\0"));
  const isKept = (path: string): boolean => !tagged.has(`S ${path}`) && !left.some((name) => holds(name, path));
  const head = (await git(["rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--"])).trim();
  const entries = (head ? await git(["ls-tree", "-r", "-z", head]) : "")
    .split("\0")
    .filter((entry) => entry && isKept(entry.slice(entry.indexOf("\t") + 1)));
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
  const isInside = (path: string): boolean => Boolean(checkout && path !== checkout.top && holds(checkout.top, path));
  // Every checkout around each hidden path, with the path's name in it.
  const places = hidden.map(realPath).flatMap((path) =>
    ancestorsOf(path)
      .filter((folder) => entryAt(join(folder, ".git")))
      .map((top) => ({ top, name: relative(top, path) || ".", history: historyAt(top) })),
  );
  // An agent may have made other repositories, so git is not asked about them, nor is a pointer in the workspace followed.
  const others = unique(
    places.flatMap(({ top, history }) =>
      history && history !== checkout?.common && (!isInside(top) || history === join(top, ".git")) ? history : [],
    ),
  );
  if (!checkout) return { hide: others, links: [] };
  const names = unique(places.flatMap(({ name, history }) => (history === checkout.common ? name : [])));
  const isInSubmodule = places.some(({ top, history }) => isInside(top) && history !== checkout.common);
  // If the project is a submodule itself, its repository lies in one that may be hidden.
  const isHidden = others.some((folder) => holds(folder, checkout.common));
  if (!isInSubmodule && !isHidden && !(await knowsAny(gitIn(checkout.top, env), names)))
    return { hide: others, links: [] };
  await copyWithout(names, checkout.top, copy, env);
  const pair = (name: string): [string, string] => [join(copy, name), join(checkout.own, name)];
  const links = readdirSync(copy).flatMap((name) => (name === "HEAD" ? [] : [pair(name)]));
  return { hide: isHidden ? others : [...others, checkout.common], links, head: pair("HEAD") };
}
