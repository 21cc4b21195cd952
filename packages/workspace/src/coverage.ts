import { type PathSet, pathSet } from "@dogged/path-set";
import { extendChain, type IgnoreChain, isIgnored } from "./ignore-patterns.js";
import { isInsideGit, isWithin, nameOf, parentsOf, type RawPath, toRaw, toText } from "./names.js";
import type { SnapshotRules } from "./rules.js";

/** What the rules say inside one folder. */
export interface Scope {
  readonly chain: IgnoreChain | undefined;
  /** Here only tracked and included files count. */
  readonly ignored: boolean;
  /** The include patterns that reach this far. */
  readonly include: PathSet | undefined;
}

export interface Coverage {
  readonly root: Scope;
  /** The scope of a folder in `parent`, or `undefined` if nothing in it can be covered. */
  enter(parent: Scope, folder: RawPath): Scope | undefined;
  coversIn(parent: Scope, file: RawPath): boolean;
  covers(file: RawPath): boolean;
  isRepository(folder: RawPath): boolean;
  /** Neither read nor written: an excluded folder, or a part of `.git` or of a nested repository that no pattern names. */
  isOffLimits(path: RawPath): boolean;
}

const STAGED_NAME = /^\.dogged-[0-9a-f]{16}\.tmp$/;

/** Keeps the exclusions, and those other patterns that pass. */
function narrow(include: PathSet | undefined, keep: (pattern: string) => boolean): PathSet | undefined {
  const patterns = include?.patterns.filter((pattern) => pattern.startsWith("!") || keep(pattern)) ?? [];
  return patterns.some((pattern) => !pattern.startsWith("!")) ? pathSet(patterns) : undefined;
}

const naming = (include: PathSet | undefined, name: string): PathSet | undefined =>
  narrow(include, (pattern) => pattern.split("/").includes(name));

export function coverageOf(rules: SnapshotRules): Coverage {
  const patterns = new Map(rules.ignore.map(({ folder, patterns }) => [toRaw(folder), patterns]));
  const tracked = new Set(rules.tracked.map(toRaw));
  const trackedFolders = new Set([...tracked].flatMap(parentsOf));
  const repositories = new Set(rules.repositories.map(toRaw));
  const excluded = new Set(rules.exclude.map(toRaw));
  const chainIn = (outer: IgnoreChain | undefined, folder: RawPath): IgnoreChain | undefined =>
    extendChain(outer, folder, patterns.get(folder) ?? [], rules.ignoreCase);
  const root: Scope = {
    chain: chainIn(undefined, ""),
    ignored: false,
    include: rules.include.length > 0 ? pathSet(rules.include) : undefined,
  };

  function enter(parent: Scope, folder: RawPath): Scope | undefined {
    if (excluded.has(folder)) return undefined;
    const name = nameOf(folder);
    const foreign = repositories.has(folder);
    let { include } = parent;
    if (name === ".git" || name === "node_modules") include = naming(include, name);
    if (foreign) include = narrow(include, (pattern) => isWithin(pattern, toText(folder)));
    if (!(parent.ignored || foreign || name === ".git" || isIgnored(parent.chain, folder, true))) {
      return { chain: chainIn(parent.chain, folder), ignored: false, include };
    }
    const reached = trackedFolders.has(folder) || include?.mayContain(toText(folder));
    return reached ? { chain: undefined, ignored: true, include } : undefined;
  }

  function coversIn(parent: Scope, file: RawPath): boolean {
    const name = nameOf(file);
    if (name === ".git" || STAGED_NAME.test(name) || excluded.has(file)) return false;
    if (!parent.ignored && !isIgnored(parent.chain, file, false)) return true;
    const include = name === "node_modules" ? naming(parent.include, name) : parent.include;
    return tracked.has(file) || (include?.has(toText(file)) ?? false);
  }

  function covers(file: RawPath): boolean {
    let scope: Scope | undefined = root;
    for (const folder of parentsOf(file)) scope &&= enter(scope, folder);
    return scope !== undefined && coversIn(scope, file);
  }

  function isOffLimits(path: RawPath): boolean {
    const parents = parentsOf(path);
    if (excluded.has(path) || parents.some((folder) => excluded.has(folder))) return true;
    // On a file system that ignores case, ".GIT" would lead into the repository.
    if (isInsideGit(path) && !path.split("/").includes(".git")) return true;
    return (isInsideGit(path) || parents.some((folder) => repositories.has(folder))) && !covers(path);
  }

  return { root, enter, coversIn, covers, isOffLimits, isRepository: (folder) => repositories.has(folder) };
}
