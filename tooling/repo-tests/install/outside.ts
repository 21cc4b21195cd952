import { type ExecException, execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../test/workspace.js";

const { packageManager } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** What a new shell would have: none of the variables that npm, pnpm and turbo set for their scripts. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cafile|cache|proxy|https_proxy)$)|PNPM_|TURBO_|INIT_CWD$|NODE_PATH$)/.test(name),
  ),
);
env.PATH = (process.env.PATH ?? "")
  .split(":")
  .filter((folder) => !folder.includes("node_modules"))
  .join(":");

/** Gives stdout. A failure's message has all the output. */
export async function run(cwd: string, program: string, args: string[], more = {}) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...env, ...more }, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error}\n${(error as ExecException).stdout}`, { cause: error });
  }
}

export const pnpm = (cwd: string, ...args: string[]) =>
  run(cwd, "npx", ["--yes", "--prefer-offline", packageManager, ...args]);

export const npmInstall = (cwd: string, ...args: string[]) =>
  run(cwd, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...args]);

/** Packs the built packages in these folders, and gives each tarball by the package's name. */
export async function pack(folders: string[], into: string): Promise<Record<string, string>> {
  await pnpm(ROOT, ...folders.map((folder) => `--filter=./${folder}`), "pack", "--pack-destination", into);
  const tarballs = readdirSync(into).filter((name) => name.endsWith(".tgz"));
  return Object.fromEntries(
    tarballs.map((name) => [name.replace(/^dogged-(.*)-\d.*/, "@dogged/$1"), join(into, name)]),
  );
}

/** A git repository of the files as they are now, committed or not. */
export async function copyOfRepository(directory: string) {
  const files = (await run(ROOT, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  mkdirSync(directory, { recursive: true });
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(directory, file));
  await commitAll(directory);
  return directory;
}

/** Makes a folder a git repository, with its files in one commit on `main`. */
export async function commitAll(directory: string) {
  const git = (...args: string[]) => run(directory, "git", args);
  await git("init", "--quiet", "--initial-branch=main");
  await git("config", "user.name", "test");
  await git("config", "user.email", "test@example.com");
  await git("add", ".");
  await git("commit", "--quiet", "-m", "start");
}
