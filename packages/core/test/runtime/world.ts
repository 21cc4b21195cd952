import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { identifyProcess, systemClock } from "@dogged/system";
import { scratchDirectory, until } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { z } from "zod";
import * as core from "../../src/index.js";
import { planPlugin } from "./plan-plugin.mjs";

const OWNER = fileURLToPath(new URL("./owner.mjs", import.meta.url));

/** Real time, moved on: leases look expired, and short waits are over. */
export const laterClock = (ms = 120_000) => ({ ...systemClock, now: () => systemClock.now() + ms });

export const isAlive = (pid: number) => identifyProcess(pid) !== undefined;

/** A step that runs in this process. */
export const stepOf = (run, name = "work") => ({ name, input: z.any(), result: z.any(), run });

export const aborted = (signal: AbortSignal) => (signal.aborted ? Promise.resolve() : once(signal, "abort"));

/** A project, its state directory, and a control directory through which a test sees and steers its processes. */
export async function createWorld() {
  const scratch = scratchDirectory(onTestFinished);
  const [root, control, home] = ["project", "control", "home"].map((name) => join(scratch, name));
  for (const directory of [root, control]) mkdirSync(directory);
  const env = { PATH: process.env.PATH, HOME: scratch, DOGGED_HOME: home, CONTROL: control };
  const project = await core.findProject(root, env);
  const warnings: string[] = [];

  const runtimeWith = ({ kind, steps, plugins = [], ...options } = {}) =>
    core.createRuntime({
      ...{ project, env, maxWorkers: 2, onWarning: (message) => warnings.push(message) },
      plugins: [planPlugin(core, kind, steps), ...plugins],
      ...options,
    });
  const runtime = runtimeWith();
  const marks = (name: string) =>
    existsSync(join(control, name))
      ? readFileSync(join(control, name), "utf8").split("\n").filter(Boolean).map(Number)
      : [];

  function owner(job) {
    const child = spawn(process.execPath, [OWNER, JSON.stringify({ root, id: "r", ...job })], {
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    let printed = "";
    child.stdout.on("data", (data) => {
      printed += data;
    });
    const ended = once(child, "close").then(() => printed.trim());
    const kill = () => {
      child.kill("SIGKILL");
      return ended;
    };
    onTestFinished(async () => void (await kill()));
    return { pid: child.pid, ended, kill, signal: (name) => child.kill(name) };
  }

  return {
    ...{ scratch, root, control, home, env, project, warnings, runtime, runtimeWith, owner, marks },
    paths: (id = "r") => core.runPaths(project, id),
    /** The pid of the `nth` process that called `mark NAME`, once there is one. */
    marked: (name: string, nth = 1) => until(() => marks(name)[nth - 1]),
    open: (gate: string) => writeFileSync(join(control, gate), ""),
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    start: (request, more = {}, using = runtime) => using.start({ kind: "plan", id: "r", request, ...more }),
    resume: async (using = runtime, request = {}) => (await using.resume("r", request)).done,
    async events(id = "r") {
      const events = [];
      for await (const { event } of runtime.events(id)) events.push(event);
      return events;
    },
    lastSegment(id = "r") {
      const { journal } = core.runPaths(project, id);
      return join(
        journal,
        readdirSync(journal)
          .filter((name) => name.endsWith(".jsonl"))
          .sort()
          .at(-1),
      );
    },
  };
}

export const typed = (events, type: string) => events.filter((event) => event.type === type);

/** An agent that waits at the gate `go`. */
export const HELD = { agent: "mark starts; hold go; echo work >> work.txt; echo done" };
