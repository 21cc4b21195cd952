import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { REPOSITORY } from "./install.js";

type Variables = Readonly<Record<string, string>>;

export interface Process {
  readonly output: { stdout: string; stderr: string };
  readonly done: Promise<{ code: number | null; stdout: string; stderr: string }>;
  signal(name: NodeJS.Signals): void;
}

export interface Project {
  readonly root: string;
  git(...args: string[]): string;
  dogged(args: readonly string[], env?: Variables): Process;
}

export interface Fleet {
  /** The bare repository that workspaces travel through. */
  readonly remote: string;
  /** `$STAGE`: the one folder that steps share with the test. */
  readonly stage: string;
  readonly taskQueue: string;
  /** A coordinator's machine, with a repository in which `files` are committed. */
  project(name: string, files: Variables): Project;
  /** A worker on a machine of its own, once it is ready. Its steps have its name in `$MACHINE`. */
  worker(name: string, args?: readonly string[], env?: Variables): Promise<Process>;
  refs(): string[];
  /** Kills the processes that were started here. */
  close(): Promise<void>;
}

const BINARY = join(REPOSITORY, "apps/cli/dist/dogged.js");

/** Machines below `base`, each with its own home and state, that share a server, a task queue and a git remote. */
export function createFleet(base: string, address: string): Fleet {
  // Without an address Temporal's client falls back on its default, where somebody's real server may listen.
  if (!/^127\.0\.0\.1:\d+$/.test(address)) {
    throw new Error(`A fleet needs the address from startServer, not ${address}. Use: npm run test:cluster`);
  }
  const [remote, stage, taskQueue] = [join(base, "remote.git"), join(base, "stage"), `queue-${randomUUID()}`];
  const processes: Process[] = [];
  mkdirSync(stage, { recursive: true });

  function machine(name: string): Variables & { HOME: string } {
    const home = join(base, name);
    mkdirSync(home, { recursive: true });
    return {
      ...{ PATH: process.env.PATH ?? "", HOME: home, DOGGED_HOME: join(home, "state"), MACHINE: name, STAGE: stage },
      ...{ TEMPORAL_ADDRESS: address, DOGGED_TASK_QUEUE: taskQueue },
    };
  }

  function start(args: readonly string[], cwd: string, env: Variables): Process {
    const child = spawn(process.execPath, [BINARY, ...args], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (text: string) => {
        output[stream] += text;
      });
    }
    const done = once(child, "close").then(([code]) => ({ code, ...output }));
    const started = { output, done, signal: (name: NodeJS.Signals): void => void child.kill(name) };
    processes.push(started);
    return started;
  }

  function gitIn(cwd: string, ...args: string[]): string {
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    const env = { PATH: process.env.PATH, HOME: base };
    return execFileSync("git", [...author, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  gitIn(base, "init", "--bare", remote);
  return {
    remote,
    stage,
    taskQueue,
    project(name, files): Project {
      const env = { ...machine(name), DOGGED_GIT_REMOTE: remote };
      const root = join(env.HOME, "project");
      writeFiles(root, files);
      for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) gitIn(root, ...args);
      return {
        root,
        git: (...args) => gitIn(root, ...args),
        dogged: (args, more) => start(args, root, { ...env, ...more }),
      };
    },
    async worker(name, args = [], more = {}): Promise<Process> {
      const env = machine(name);
      const worker = start(["worker", "--name", name, ...args], env.HOME, { ...env, ...more });
      let hasExited = false;
      void worker.done.then(() => {
        hasExited = true;
      });
      await until(() => hasExited || worker.output.stdout.includes("serves the task queue"));
      if (hasExited) throw new Error(`The worker ${name} exited: ${worker.output.stderr}`);
      return worker;
    },
    refs: () => gitIn(remote, "for-each-ref", "--format=%(refname)").split("\n").filter(Boolean),
    async close(): Promise<void> {
      for (const started of processes) started.signal("SIGKILL");
      await Promise.all(processes.map(({ done }) => done));
    },
  };
}
