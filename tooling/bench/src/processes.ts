import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const DOGGED: string = fileURLToPath(new URL("../../../apps/cli/dist/dogged.js", import.meta.url));
const PEAK_MEMORY = fileURLToPath(new URL("./peak-memory.cjs", import.meta.url));

export interface Scratch {
  readonly root: string;
  /** A small one: variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter a ratio. */
  readonly env: Record<string, string>;
  /** Runs Node in the repository, and gives its stdout. Throws unless it exits with `code`. */
  node(args: readonly string[], code?: number): Promise<string>;
}

/** A git repository with `files` committed, and a state directory of its own. */
export function scratchRepository(directory: string, files: Readonly<Record<string, string>>): Scratch {
  const root = join(directory, "project");
  const env = { PATH: process.env.PATH ?? "", HOME: directory, DOGGED_HOME: join(directory, "home") };
  for (const [path, content] of Object.entries({ "README.md": "A project.\n", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: root, env, stdio: "ignore" });
  git("init");
  git("add", ".");
  git("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "commit", "-m", "Start");
  return {
    root,
    env,
    async node(args, code = 0): Promise<string> {
      const child = spawn(process.execPath, args, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
      const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
      if (exit !== code)
        throw new Error(`${args.join(" ")} exited with ${exit}: ${stdout.slice(-500)}${stderr.slice(-500)}`);
      return stdout;
    },
  };
}

/** Runs Node in the repository, and gives that process's peak resident memory. */
export async function peakMb({ env, node, root }: Scratch, args: readonly string[]): Promise<number> {
  const file = join(root, "..", "peak");
  env.PEAK_FILE = file;
  await node(["--require", PEAK_MEMORY, ...args]).finally(() => delete env.PEAK_FILE);
  return Number(readFileSync(file, "utf8")) / 1024;
}
