import { constants, cpSync, existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { ifReadable } from "@dogged/system";
import { copyTree, type Snapshots } from "@dogged/workspace";
import { entriesOf, type IgnoredFiles, isCache } from "./ignored-files.js";

/** Beyond this many bytes, ignored files are left out. A check that needs them then fails in any copy, which shows. */
const IGNORED_ROOM = 1024 * 1024 * 1024;

const isInside = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

/** A link into the project, such as that of a workspace package, must lead into the copy. */
function copyLink(root: string, copy: string, path: string): void {
  const written = readlinkSync(join(root, path));
  const target = resolve(root, dirname(path), written);
  const moved = isAbsolute(written) ? join(copy, relative(root, target)) : written;
  symlinkSync(isInside(root, target) ? moved : target, join(copy, path));
}

/** Links each package, so that what a tool writes beside them, such as its cache, stays in the copy. */
function linkPackages(root: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const entry of entriesOf(join(root, folder))) {
    const path = join(folder, entry.name);
    if (isCache(entry.name) || ifReadable(() => lstatSync(join(copy, path)))) continue;
    if (entry.isSymbolicLink()) copyLink(root, copy, path);
    else if (entry.isDirectory() && entry.name.startsWith("@")) linkPackages(root, copy, path);
    else symlinkSync(join(root, path), join(copy, path));
  }
}

function copyIgnored(root: string, copy: string, files: readonly string[]): void {
  let room = IGNORED_ROOM;
  for (const path of files) {
    const stats = ifReadable(() => lstatSync(join(root, path)));
    if (!stats || stats.size > room || ifReadable(() => lstatSync(join(copy, path)))) continue;
    room -= stats.size;
    // With their old times, so that a build tool takes the sources for newer.
    const options = { mode: constants.COPYFILE_FICLONE, preserveTimestamps: true };
    ifReadable(() => {
      mkdirSync(dirname(join(copy, path)), { recursive: true });
      if (stats.isSymbolicLink()) copyLink(root, copy, path);
      else if (stats.isFile()) cpSync(join(root, path), join(copy, path), options);
    });
  }
}

/** Makes a folder in which the checks can run on `tree`. Dependencies are linked, and other ignored files are copied. */
export async function makeCopy(snapshots: Snapshots, tree: string, copy: string, ignored: IgnoredFiles): Promise<void> {
  const { root } = snapshots;
  await copyTree(snapshots, tree, copy);
  for (const folder of ignored.dependencies) ifReadable(() => linkPackages(root, copy, folder));
  copyIgnored(root, copy, ignored.files);
}

/** A command that names the project's folder, as `cd /work/app && make` does, must name the copy. */
export function commandInCopy(command: string, root: string, copy: string): string {
  const literal = root.replace(/[^\w/]/g, "\\$&");
  return command.replace(new RegExp(`(?<![\\w.~})-])${literal}(?=$|[/\\s"'\`;&|):])`, "g"), () => copy);
}

type Environment = Readonly<Record<string, string | undefined>>;

/** What keeps a check in a copy from reading the project's own code, or building into its folders. */
export function copyEnvironment(root: string, copy: string, env: Environment): Record<string, string> {
  const moved = (paths: string): string =>
    paths
      .split(":")
      .map((path) => (isAbsolute(path) && isInside(root, path) ? join(copy, relative(root, path)) : path))
      .join(":");
  // An editable install leads to the project's own `src`.
  const isPython = ["pyproject.toml", "setup.py", "setup.cfg"].some((name) => existsSync(join(copy, name)));
  const own = isPython ? [existsSync(join(copy, "src")) ? join(copy, "src") : copy] : [];
  const pythonPath = [...(env.PYTHONPATH ? [moved(env.PYTHONPATH)] : []), ...own].join(":");
  return {
    ...(pythonPath && { PYTHONPATH: pythonPath }),
    ...(env.CARGO_TARGET_DIR && { CARGO_TARGET_DIR: join(copy, "target") }),
    // pnpm would otherwise install anew through the links.
    pnpm_config_verify_deps_before_run: "false",
    npm_config_verify_deps_before_run: "false",
  };
}
