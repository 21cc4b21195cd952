import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRuntime, findProject, kindEventsOf } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { scratchDirectory, until, writeFiles } from "@dogged/testkit";
import { goalPlugin } from "../../src/index.js";
import { HOLD, shellPlugin } from "./shell-driver.mjs";

const RUNNER = fileURLToPath(new URL("./runner.mjs", import.meta.url));

export const FIX = "echo 42 > answer.txt";
export const CHECK = "sh check.sh";
export const TEST = "grep -qx 42 answer.txt || { echo 'expected 42'; echo 'in the test' >&2; exit 3; }\n";
const PROJECT = { "answer.txt": "41\n", "check.sh": ". ./test/answer.sh\n", "test/answer.sh": TEST };

/** An agent that runs one script for each call, and the last for all further calls. */
export const calls = (...scripts: string[]) =>
  `case $CALL in\n${scripts.map((script, at) => `${at + 1 < scripts.length ? at + 1 : "*"}) ${script}\n;;`).join("\n")}\nesac`;

/** A check that can `hold` as agents do. */
export const holding = (script: string) => HOLD + script;

/** Real time, as processes and files have it, plus what the test skips. */
function skippingClock(skipped: number) {
  let skip = new AbortController();
  return {
    now: () => systemClock.now() + skipped,
    async sleep(ms, { signal = undefined, ...options } = {}) {
      const signals = AbortSignal.any([skip.signal, ...(signal ? [signal] : [])]);
      await systemClock.sleep(ms, { ...options, signal: signals }).catch(() => signal?.throwIfAborted());
    },
    skip(ms: number) {
      skipped += ms;
      skip.abort();
      skip = new AbortController();
    },
  };
}

/** A project with a failing test, and a runtime. Its clock is `ahead` of every backoff unless told otherwise. */
export async function createWorld({ onTestFinished }, options = {}) {
  const { files = {}, git = false, defaults = {}, fallbacks = [], ahead = 60_000, env: extra = {} } = options;
  const stoppers: (() => Promise<unknown>)[] = [];
  const scratch = scratchDirectory((remove) =>
    onTestFinished(async () => {
      await Promise.allSettled(stoppers.map((stop) => stop()));
      await remove();
    }),
  );
  const [root, control] = [join(scratch, "project"), join(scratch, "control")];
  mkdirSync(control);
  writeFiles(root, { ...PROJECT, ...files });
  writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n");
  const env = { PATH: process.env.PATH, HOME: scratch, DOGGED_HOME: join(scratch, "home"), CONTROL: control, ...extra };
  const sh = (script: string) => execFileSync("sh", ["-ec", script], { cwd: root, env, encoding: "utf8" });
  if (git) sh("git init -q --template= -b main; git add -A; git commit -qm start");

  const clock = skippingClock(ahead);
  const choice = (driver, command) => ({ name: command.slice(0, 30), driver, command });
  const plugins = [goalPlugin, shellPlugin];
  const runtime = createRuntime({
    ...{ project: await findProject(root, env), plugins, env, clock },
    defaults: { keepAwake: false, ...defaults },
    maxWorkers: options.maxWorkers ?? 4,
    onWarning: (message) => warnings.push(message),
    profile: async ({ agent = "command", agentCmd = options.defaultAgent }) => ({
      agent: choice(agent, agentCmd),
      fallbacks: fallbacks.map((command) => choice(agent, command)),
      skills: [],
      warnings: [],
    }),
  });
  const warnings: string[] = [];
  const tracked = (handle) => {
    stoppers.push(() => {
      handle.pause();
      return handle.done;
    });
    return handle;
  };
  const requestOf = (agentCmd, more) => ({ objective: "Make the answer 42.", checks: [CHECK], agentCmd, ...more });
  const start = async (agentCmd, { id = "g", limits = {}, ...more } = {}) =>
    tracked(await runtime.start({ kind: "goal", id, limits, request: requestOf(agentCmd, more) }));
  const restart = async ({ id = "g", limits = {}, ...amendments } = {}) =>
    tracked(await runtime.resume(id, { limits, amendments }));
  const request = (call: number, id = "g") => JSON.parse(readFileSync(join(control, `request.${id}.${call}`), "utf8"));
  const reached = (gate: string) => until(() => existsSync(join(control, `at-${gate}`)));

  return {
    ...{ scratch, root, control, runtime, clock, warnings, sh, start, restart, request, reached },
    runtimeIn: async (directory: string) => createRuntime({ project: await findProject(directory, env), plugins, env }),
    run: async (agentCmd, more = {}) => (await start(agentCmd, more)).done,
    resume: async (more = {}) => (await restart(more)).done,
    prompt: (call: number): string => request(call).prompt,
    open: (gate: string) => writeFileSync(join(control, `open-${gate}`), ""),
    read: (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined),
    write: (given) => writeFiles(root, given),
    send: (text: string, delivery = {}) => runtime.command("g", { type: "send", text }, delivery),
    pause: (id = "g") => runtime.command(id, { type: "pause" }),
    waiting: () => until(async () => runtime.status("g").then((view) => view.status === "waiting" && view)),
    /** What the user is shown while the goal runs. */
    async shown() {
      const lines = [];
      for await (const { event } of runtime.events("g")) {
        for (const own of kindEventsOf(event)) lines.push(goalPlugin.runKinds[0].describe(own) ?? []);
      }
      return lines.flat().join("\n");
    },
    async events(type: string) {
      const events = [];
      for await (const { event } of runtime.events("g")) events.push(...kindEventsOf(event));
      return events.filter((event) => event.type === type);
    },
    /** Starts the goal in another process, and kills that with SIGKILL once something holds at `gate`. */
    async crashAt(gate: string, agentCmd: string, more = {}) {
      const args = [RUNNER, JSON.stringify(requestOf(agentCmd, more))];
      const child = spawn(process.execPath, args, { cwd: root, env, stdio: "inherit" });
      const closed = once(child, "exit");
      stoppers.push(() => runtime.command("g", { type: "cancel" }));
      await reached(gate).finally(() => child.kill("SIGKILL"));
      await closed;
    },
  };
}
