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

const NOT_SEARCHED = [".git", "node_modules", "site-packages"];

const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

type Git = (args: string[], input?: string) => Promise<string>;

/** Paths are bytes to git, so each byte is one character here. No fetch may start, as it would run outside the sandbox. */
function gitIn(cwd: string, env: Environment): Git {
  return async (args, input = "") => {
    const options = { input: Buffer.from(input, "latin1"), env: { GIT_ALLOW_PROTOCOL: "none" } };
    return (await runGit(cwd, ["--literal-pathspecs", ...args], env, options)).output.toString("latin1");
  };
}

/**
 * The git directory that has the history of the checkout at `folder`, which may be a linked worktree or a submodule.
 * It need not be a sound repository, since the objects of a broken one can still be read.
 */
function historyAt(folder: string): string | undefined {
  const dotGit = join(folder, ".git");
  const pointer = /^gitdir: (.+)/.exec(textAt(dotGit))?.[1];
  const own = resolve(folder, pointer ?? dotGit);
  const common = realPath(resolve(own, textAt(join(own, "commondir")).trim()));
  return entryAt(common)?.isDirectory() ? common : undefined;
}

/** `names` are relative to the top. */
async function knowsAny(git: Git, names: readonly string[]): Promise<boolean> {
  if (names.length === 0) return false;
  const search = ["rev-list", "--all", "--reflog", "--full-history", "--max-count=1", "--", ...names];
  return Boolean(await git(["ls-files", "--", ...names])) || (await git(search)) !== "";
}

/** An empty file tells nothing, and dependencies are no secret. */
function filesAt(path: string): string[] {
  const entry = entryAt(path);
  if (!entry?.isDirectory()) return entry?.isFile() && entry.size > 0 ? [path] : [];
  return readdirSync(path).flatMap((name) => (NOT_SEARCHED.includes(name) ? [] : filesAt(join(path, name))));
}

/** Finds a hidden file that was committed under another path. One that the checkout has too can be read anyway. */
async function knowsContent(git: Git, hidden: readonly string[]): Promise<boolean> {
  const files = hidden
    .flatMap(filesAt)
    .map((path) => `"${asBytes(path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  if (files.length === 0) return false;
  const ids = await git(["hash-object", "--no-filters", "--stdin-paths"], files.join(""));
  const stored = (await git(["cat-file", "--batch-check"], ids)).match(/^\w+(?= blob )/gm);
  if (!stored) return false;
  const tracked = await git(["ls-files", "--stage"]);
  return stored.some((id) => !tracked.includes(id));
}

async function copyWithout(names: readonly string[], top: string, copy: string, env: Environment): Promise<void> {
  const git = gitIn(top, env);
  const left = names.map(asBytes);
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
  const git = gitIn(checkout.top, env);
  const isKnown = async (): Promise<boolean> => (await knowsAny(git, names)) || knowsContent(git, hidden.map(realPath));
  // A clone that lacks old objects may be unable to tell.
  if (!isInSubmodule && !isHidden && (await isKnown().catch(ignoring("git-failed"))) === false)
    return { hide: others, links: [] };
  await copyWithout(names, checkout.top, copy, env);
  const pair = (name: string): [string, string] => [join(copy, name), join(checkout.own, name)];
  const links = readdirSync(copy).flatMap((name) => (name === "HEAD" ? [] : [pair(name)]));
  return { hide: isHidden ? others : [...others, checkout.common], links, head: pair("HEAD") };
}
