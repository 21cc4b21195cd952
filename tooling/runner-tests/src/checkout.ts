import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DoggedError } from "@dogged/errors";
import { writeFiles } from "@dogged/testkit";
import type { Project } from "./corpus/project.js";
import type { Runners } from "./install.js";

export interface Ended {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** The text of each file that git does not ignore. */
export type Files = ReadonlyMap<string, string>;

/** A project in a git repository, with a home folder of its own. */
export interface Checkout {
  readonly root: string;
  run(program: string, ...args: readonly string[]): Promise<Ended>;
  /** Runs shell lines, and throws if one fails. */
  must(lines: string): Promise<string>;
  files(): Promise<Files>;
}

/** Links each entry by itself, so that a case can replace one without touching the shared folder. */
function linkEntries(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    if (!name.startsWith(".")) symlinkSync(join(from, name), join(to, name));
  }
}

/** Commits the project's starting files in `directory/project`. `directory/env.sh` sets its environment by hand. */
export async function checkOut(directory: string, project: Project, runners: Runners): Promise<Checkout> {
  const root = join(directory, "project");
  const HOME = join(directory, "home");
  const env = { ...runners.env, HOME, DOGGED_HOME: join(HOME, "dogged"), TMPDIR: join(directory, "tmp") };
  writeFiles(directory, {
    "home/.gitconfig": "[user]\nname = Corpus\nemail = corpus@example.invalid\n",
    "env.sh": Object.entries(env)
      .map(([name, value]) => `export ${name}=${JSON.stringify(value)}\n`)
      .join(""),
  });
  mkdirSync(env.TMPDIR);
  writeFiles(root, project.files);
  // Python would keep its compiled form of a file that an edit in the same second left at the same size.
  const earlier = new Date(Date.now() - 60_000);
  for (const path of Object.keys(project.files)) utimesSync(join(root, path), earlier, earlier);
  if (project.files["package.json"]?.includes("devDependencies")) {
    for (const folder of [".", ".bin"])
      linkEntries(join(runners.nodeModules, folder), join(root, "node_modules", folder));
  }

  const run: Checkout["run"] = async (program, ...args) => {
    const child = spawn(program, args, { cwd: root, env, stdio: ["ignore", "pipe", "pipe"] });
    const [[code], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return { code, stdout, stderr };
  };
  const must: Checkout["must"] = async (lines) => {
    const { code, stdout, stderr } = await run("sh", "-ec", lines);
    if (code === 0) return stdout;
    throw new DoggedError("command-failed", `A command exited with ${code} in ${root}:\n${stdout}${stderr}`, {
      hint: `The command was: ${lines}`,
    });
  };
  const files: Checkout["files"] = async () => {
    const listed = (await must("git ls-files -z --cached --others --exclude-standard")).split("\0");
    const paths = listed.filter((path) => path !== "" && existsSync(join(root, path)));
    return new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")]));
  };
  await must("git init -q -b main; git add -A; git commit -qm Start");
  return { root, run, must, files };
}

export function differences(one: Files, other: Files): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path));
}
