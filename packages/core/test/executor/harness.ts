import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { systemClock } from "@dogged/system";
import { scratchDirectory, until } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { createLocalExecutor, isCallAlive } from "../../src/executor/index.js";
import { fakeDriver } from "./fake-driver.mjs";

/** A state directory with an executor, and calls that each have a workspace. Whatever still runs is ended afterwards. */
export function harness({ maxWorkers = 4, clock = systemClock } = {}) {
  const root = scratchDirectory(onTestFinished);
  const home = join(root, "home");
  const executors = [];
  const calls = [];
  const newExecutor = (cap = maxWorkers) => {
    executors.push(createLocalExecutor({ home, maxWorkers: cap, clock }));
    return executors.at(-1);
  };
  const executor = newExecutor();
  onTestFinished(async () => {
    await Promise.all(executors.map((each) => each.close()));
    const sweeper = newExecutor();
    for (const { directory, start } of calls) {
      if (await isCallAlive(directory)) await start({ on: sweeper, signal: AbortSignal.abort() }).result;
    }
    await sweeper.close();
  });

  function prepare(perform) {
    const cwd = join(root, `work-${calls.length}`);
    const directory = join(root, "calls", String(calls.length));
    mkdirSync(cwd);
    const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : "");
    const start = ({ on = executor, ...overrides } = {}) => {
      const [abort, depose, activity] = [new AbortController(), new AbortController(), []];
      const site = {
        directory,
        env: { PATH: process.env.PATH, PWD: root, SERVICE_TOKEN: "very-secret-value" },
        signal: abort.signal,
        deposed: depose.signal,
        assertOwner: async () => depose.signal.throwIfAborted(),
        onActivity: (each) => activity.push(each),
        ...overrides,
      };
      const result = perform(on, cwd, site);
      void Promise.allSettled([result]);
      const saw = (type, count = 1) => until(() => activity.filter((each) => each.type === type).length >= count);
      return { result, activity, saw, abort: () => abort.abort(), depose: () => depose.abort(new Error("deposed")) };
    };
    const touch = (name) => writeFileSync(join(cwd, name), "");
    calls.push({ cwd, directory, read, touch, start, run: (overrides) => start(overrides).result });
    return calls.at(-1);
  }

  function agent(command, options = {}, driver = fakeDriver()) {
    const choice = { name: "fake", driver: "fake", command };
    const callIn = (cwd) => ({ agent: choice, prompt: "Do it.", cwd, access: "write", timeoutMs: 1e5, ...options });
    const prepared = prepare((on, cwd, site) => on.agent(callIn(cwd), driver, site));
    const startElsewhere = () => {
      const input = JSON.stringify({ home, maxWorkers, call: callIn(prepared.cwd), directory: prepared.directory });
      const child = spawn(process.execPath, [fileURLToPath(new URL("runner.mjs", import.meta.url)), input]);
      const exited = once(child, "exit");
      let output = "";
      child.stdout.on("data", (data) => {
        output += data;
      });
      const kill = async () => {
        child.kill("SIGKILL");
        await exited;
      };
      onTestFinished(kill);
      return { exited, kill, saw: (line) => until(() => output.includes(`${line}\n`)) };
    };
    return { ...prepared, startElsewhere, starts: () => prepared.read("starts").length };
  }

  const command = (text, options = {}) =>
    prepare((on, cwd, site) => on.command({ command: text, cwd, timeoutMs: 1e5, ...options }, site));

  return { executor, newExecutor, agent, command, home };
}
