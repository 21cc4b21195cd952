import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { identifyProcess } from "@dogged/system";
import { type OnFinished, scratchDirectory, until, writeFiles } from "@dogged/testkit";

export const BINARY = fileURLToPath(new URL("../dist/dogged.js", import.meta.url));

const TOOLS =
  "sh cat echo sleep grep git touch mkdir rm printf test wc head tail yes env ls sed tr pwd true false mv cp seq ln chmod dd";

/** A PATH with Node and the basic tools alone, so that no agent of the machine can be found. */
function makePath(bin: string) {
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const tool of TOOLS.split(" ")) {
    const found = (process.env.PATH ?? "").split(":").find((folder) => existsSync(join(folder, tool)));
    if (found) symlinkSync(join(found, tool), join(bin, tool));
  }
  return bin;
}

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/**
 * A scratch repository with its own HOME and state, and the real binary to run in it. `$STAGE` is a folder outside the
 * repository, where test agents count their starts and wait to be let go.
 */
export function project(onFinished: OnFinished, files: Record<string, string | Uint8Array> = {}) {
  const base = scratchDirectory(onFinished);
  const [root, stage] = [join(base, "repo"), join(base, "stage")];
  for (const folder of [root, stage]) mkdirSync(folder);
  const env = { PATH: makePath(join(base, "bin")), HOME: base, DOGGED_HOME: join(base, "state"), STAGE: stage };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  writeFiles(root, files);
  git("init", "--quiet");
  const children: { kill(signal: NodeJS.Signals): boolean }[] = [];

  /** Its stdin is a pipe that never closes. */
  function start(args: string[], options: Options = {}) {
    const child = spawn(process.execPath, [BINARY, ...args], {
      cwd: options.cwd ?? root,
      env: { ...env, ...options.env },
    });
    children.push(child);
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output.stdout += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      output.stderr += text;
    });
    const done = new Promise<{
      code: number | null;
      stdout: string;
      stderr: string;
      json: () => ReturnType<typeof JSON.parse>;
    }>((resolve) => {
      child.on("close", (code) => resolve({ code, ...output, json: () => JSON.parse(output.stdout) }));
    });
    return { child, output, done };
  }

  const run = (args: string[], options?: Options) => start(args, options).done;
  const json = async (...args: string[]) => (await run([...args, "--json"])).json();

  onFinished(async () => {
    for (const child of children) child.kill("SIGKILL");
    if (!existsSync(env.DOGGED_HOME)) return;
    const runs = await json("list");
    for (const { id, status } of Array.isArray(runs) ? runs : []) {
      if (["running", "waiting", "interrupted"].includes(status)) await run(["cancel", id]);
    }
  });

  const staged = (name: string) => (existsSync(join(stage, name)) ? readFileSync(join(stage, name), "utf8") : "");
  return {
    base,
    root,
    stage,
    env,
    git,
    start,
    run,
    json,
    staged,
    write: (more: Record<string, string | Uint8Array>) => writeFiles(root, more),
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    exists: (path: string) => existsSync(join(root, path)),
    lines: (name: string) => staged(name).split("\n").filter(Boolean),
    /** Lets go of a `hold(name)`. */
    release: (name = "go") => writeFileSync(join(stage, name), ""),
    /** Waits until a step has written this file of the stage, and gives its content. */
    reached: (name: string) => until(() => staged(name).endsWith("\n") && staged(name).trim()),
    events: async (id: string) =>
      (await run(["events", id])).stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    runDirectory: (id: string) => {
      const projects = join(env.DOGGED_HOME, "projects");
      return join(projects, readdirSync(projects)[0] ?? "", "runs", id);
    },
  };
}

export type Project = ReturnType<typeof project>;

/** Shell: counts this start in `$STAGE/starts`. */
export const COUNT = 'echo "$DOGGED_STEP" >> "$STAGE/starts"';

/** Shell: writes its pid to `$STAGE/holding`, and waits until it is released or its test is over. */
export const hold = (name = "go") =>
  `echo $$ > "$STAGE/holding"; while [ -d "$STAGE" ] && [ ! -e "$STAGE/${name}" ]; do sleep 0.05; done`;

export const isAlive = (pid: string | number) => identifyProcess(Number(pid)) !== undefined;
