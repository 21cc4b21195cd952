import { expandPattern, type PathSet, pathSet } from "@dogged/path-set";
import { IGNORE_FILE, type IgnoreFiles } from "./ignore-files.js";
import { extendChain, type IgnoreChain, isIgnored } from "./ignore-patterns.js";
import { isInsideGit, isWithin, nameOf, parentsOf, type RawPath, toRaw, toText } from "./names.js";
import type { SnapshotRules } from "./rules.js";
import { keyOf } from "./store.js";

/** The ignore patterns in force in a folder; `undefined` if the folder is ignored whole. */
type Ignoring = { readonly chain: IgnoreChain | undefined } | undefined;

/** What the rules say inside one folder. A file counts unless both `frozen` and `current` ignore it. */
export interface Scope {
  readonly frozen: Ignoring;
  readonly current: Ignoring;
  /** The include patterns that reach this far. */
  readonly include: PathSet | undefined;
  /** Differs whenever the same folder may have other files that count. */
  readonly key: string;
}

export interface Coverage {
  /** What `open` takes for the root. */
  readonly root: Scope;
  /** What `open` takes for a folder in `parent`, or `undefined` if nothing in it can be covered. */
  enter(parent: Scope, folder: RawPath): Scope | undefined;
  /** Adds what the folder's own files say. `undefined` if it is another checkout. `has` may rule names out. */
  open(entered: Scope, folder: RawPath, has?: (name: string) => boolean): Scope | undefined;
  coversIn(parent: Scope, file: RawPath): boolean;
  covers(file: RawPath): boolean;
  /** A repository whose files are left out. */
  isRepository(folder: RawPath): boolean;
  /** A repository that the rules know, and whose files count. */
  isCoveredRepository(folder: RawPath): boolean;
  /** Neither read nor written: an excluded folder, or a part of `.git` or of a left-out repository that no pattern names. */
  isOffLimits(path: RawPath): boolean;
}

const STAGED_NAME = /^\.dogged-[0-9a-f]{16}\.tmp$/;

/** Keeps the exclusions, and those other patterns that pass. */
function narrow(include: PathSet | undefined, keep: (pattern: string) => boolean): PathSet | undefined {
  const patterns =
    include?.patterns.flatMap(expandPattern).filter((pattern) => pattern.startsWith("!") || keep(pattern)) ?? [];
  return patterns.some((pattern) => !pattern.startsWith("!")) ? pathSet(patterns) : undefined;
}

/** Every turn asks for the same, and the patterns take a while to compile. */
const included = new WeakMap<readonly string[], PathSet>();

function includedBy({ include }: SnapshotRules): PathSet | undefined {
  if (include.length > 0 && !included.has(include)) included.set(include, pathSet(include));
  return included.get(include);
}

const naming = (include: PathSet | undefined, name: string): PathSet | undefined =>
  narrow(include, (pattern) => pattern.split("/").includes(name));

const shows = (ignoring: Ignoring, path: RawPath, isFolder: boolean): boolean =>
  ignoring !== undefined && !isIgnored(ignoring.chain, path, isFolder);

const byFolder = (list: SnapshotRules["ignore"] = []): Map<RawPath, string[]> =>
  new Map(list.map(({ folder, patterns }) => [toRaw(folder), patterns]));

/** Remembers the latest value for each folder, for as long as it is made from the same scope and text. */
function memory<Value>(): (folder: RawPath, scope: Scope, text: string, make: () => Value) => Value {
  const known = new Map<RawPath, { scope: Scope; text: string; value: Value }>();
  return (folder, scope, text, make) => {
    const last = known.get(folder);
    if (last?.scope === scope && last.text === text) return last.value;
    const value = make();
    known.set(folder, { scope, text, value });
    return value;
  };
}

/** Without `now`, or under version 1 rules, only the frozen patterns apply. */
export function coverageOf(rules: SnapshotRules, now?: IgnoreFiles): Coverage {
  const files = rules.version === 1 ? undefined : now;
  const [patterns, excludes] = [byFolder(rules.ignore), byFolder(rules.excludes)];
  const folders = new Set(rules.folders?.map(toRaw));
  const tracked = new Set(rules.tracked.map(toRaw));
  const trackedFolders = new Set([...tracked].flatMap(parentsOf));
  const repositories = new Set(rules.repositories.map(toRaw));
  const excluded = new Set(rules.exclude.map(toRaw));
  const [entered, opened] = [memory<Scope | undefined>(), memory<Scope>()];
  /** The patterns of the repository around a repository do not reach into it. */
  const extend = (outer: Ignoring, folder: RawPath, own: readonly string[]): Ignoring =>
    outer && { chain: extendChain(excludes.has(folder) ? undefined : outer.chain, folder, own, rules.ignoreCase) };
  const root: Scope = {
    frozen: { chain: undefined },
    current: files && { chain: undefined },
    include: includedBy(rules),
    key: keyOf(rules),
  };

  function enter(parent: Scope, folder: RawPath): Scope | undefined {
    if (excluded.has(folder)) return undefined;
    const name = nameOf(folder);
    const isForeign = repositories.has(folder);
    let { include } = parent;
    if (name === ".git" || name === "node_modules") include = naming(include, name);
    if (isForeign) include = narrow(include, (pattern) => isWithin(pattern, toText(folder)));
    const within = (ignoring: Ignoring): Ignoring =>
      !isForeign && name !== ".git" && shows(ignoring, folder, true) ? ignoring : undefined;
    // Ignoring a folder can hide only what was not there to be watched.
    const frozen = files && !folders.has(folder) ? undefined : within(parent.frozen);
    const current = within(parent.current);
    const reached = frozen ?? current ?? (trackedFolders.has(folder) || include?.mayContain(toText(folder)));
    return reached ? { frozen, current, include, key: parent.key } : undefined;
  }

  function currentPatterns(source: IgnoreFiles, folder: RawPath, has: (name: string) => boolean): string[] {
    const outer = excludes.get(folder);
    // No snapshot records `info/exclude`, so it may add to what is ignored and take nothing away.
    const added = outer ? source.excludesOf(folder).filter((pattern) => !pattern.startsWith("!")) : [];
    const isNew = (pattern: string): boolean => !outer?.includes(pattern);
    return [...(outer ?? []), ...added.filter(isNew), ...(has(IGNORE_FILE) ? source.patternsIn(folder) : [])];
  }

  function open(scope: Scope, folder: RawPath, has: (name: string) => boolean = () => true): Scope | undefined {
    if (folder !== "" && !folders.has(folder) && has(".git") && files?.isCheckout(folder)) return undefined;
    const own = files && scope.current ? currentPatterns(files, folder, has) : [];
    if (own.length === 0 && !patterns.has(folder) && !excludes.has(folder)) return scope;
    return opened(folder, scope, own.join("\n"), () => ({
      frozen: extend(scope.frozen, folder, patterns.get(folder) ?? []),
      current: extend(scope.current, folder, own),
      include: scope.include,
      key: keyOf(scope.key, folder, own),
    }));
  }

  function coversIn(parent: Scope, file: RawPath): boolean {
    const name = nameOf(file);
    if (name === ".git" || STAGED_NAME.test(name) || excluded.has(file)) return false;
    if (shows(parent.frozen, file, false) || shows(parent.current, file, false)) return true;
    const include = name === "node_modules" ? naming(parent.include, name) : parent.include;
    return tracked.has(file) || (include?.has(toText(file)) ?? false);
  }

  const enterOnce: Coverage["enter"] = (parent, folder) => entered(folder, parent, "", () => enter(parent, folder));

  function covers(file: RawPath): boolean {
    let scope = open(root, "");
    for (const folder of parentsOf(file)) {
      scope &&= enterOnce(scope, folder);
      scope &&= open(scope, folder);
    }
    return scope !== undefined && coversIn(scope, file);
  }

  function isOffLimits(path: RawPath): boolean {
    const parents = parentsOf(path);
    if (excluded.has(path) || parents.some((folder) => excluded.has(folder))) return true;
    // On a file system that ignores case, ".GIT" would lead into the repository.
    if (isInsideGit(path) && !path.split("/").includes(".git")) return true;
    return (isInsideGit(path) || parents.some((folder) => repositories.has(folder))) && !covers(path);
  }

  return {
    ...{ root, enter: enterOnce, open, coversIn, covers, isOffLimits },
    isRepository: (folder) => repositories.has(folder),
    isCoveredRepository: (folder) => excludes.has(folder),
  };
}
