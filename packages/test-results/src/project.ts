import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { ifReadable } from "@dogged/system";

export function textOf(path: string): string | undefined {
  return ifReadable(() => readFileSync(path, "utf8"));
}

export function entriesOf(directory: string): Dirent[] {
  const entries = ifReadable(() => readdirSync(directory, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The files below `directory`, relative to it, in the folders that `enters` accepts. */
export function filesBelow(directory: string, enters: (folder: string) => boolean, from = ""): string[] {
  return entriesOf(join(directory, from)).flatMap((entry) => {
    const path = from ? `${from}/${entry.name}` : entry.name;
    if (!entry.isDirectory()) return [path];
    return enters(path) ? filesBelow(directory, enters, path) : [];
  });
}

/** Takes the place of one checkout out of paths and texts. */
export interface Project {
  readonly root: string;
  readonly cwd: string;
  /** From the root, for a path that is absolute or relative to `cwd`. */
  relative(path: string): string;
  withoutRoot(text: string): string;
}

export function projectAt(givenRoot: string, givenCwd: string): Project {
  const real = (path: string): string => ifReadable(() => realpathSync(path)) ?? resolve(path);
  const [root, cwd] = [real(givenRoot), real(resolve(givenRoot, givenCwd))];
  // Runners tell real paths or given ones. The longer goes first, since it may hold the other.
  const roots = [...new Set([root, resolve(givenRoot)])]
    .filter((path) => path !== sep)
    .sort((a, b) => b.length - a.length);
  const prefixes = roots.flatMap((path) => [`${pathToFileURL(path).href}/`, `${path}${sep}`]);
  return {
    root,
    cwd,
    relative(path: string): string {
      const absolute = resolve(cwd, path);
      const base = roots.find((candidate) => absolute.startsWith(candidate + sep)) ?? root;
      return relative(base, absolute).split(sep).join("/");
    },
    withoutRoot: (text) => prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ""), text),
  };
}

const NOT_OWN = /(^|\/)(\.[^/]+|node_modules|target|vendor|testdata|(__)?fixtures?(__)?|venv)$/;

/** The folders that hold a manifest such as `go.mod`, without dependencies and fixtures. Those near `cwd` come first. */
export function foldersWith(manifest: string, { root, cwd }: Project): string[] {
  const above: string[] = [];
  for (let folder = cwd; !above.includes(folder); folder = dirname(folder)) above.push(folder);
  const below = filesBelow(root, (folder) => !NOT_OWN.test(folder) && folder.split("/").length <= 5)
    .filter((path) => basename(path) === manifest)
    .map((path) => join(root, dirname(path)));
  return [...new Set([...above.filter((folder) => existsSync(join(folder, manifest))), ...below])];
}
