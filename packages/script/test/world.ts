import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { commandDriver } from "@dogged/agents";
import { createRuntime, findProject, NO_USAGE } from "@dogged/core";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { scriptPlugin } from "../src/index.js";

const capabilities = {
  ...commandDriver.capabilities,
  readOnly: true,
  noTools: true,
  modelTurns: true,
  tokens: "final",
};
const fakeDriver = { ...commandDriver, name: "fake", capabilities, unavailable: async () => undefined };

const scriptOf = (body) => `export default async function (ctx) {\n${body}\n}\n`;
export const failure = (error = "boom", outcome = "crashed") => ({ outcome, error, text: "" });
export const tokens = (count) => ({ usage: { ...NO_USAGE, input: count } });

/** An answer that never comes, until the call is ended. */
export const hang = (signal) =>
  new Promise((resolve) => {
    const end = () => resolve({ outcome: "cancelled", endedBy: "abort", text: "" });
    if (signal.aborted) end();
    signal.addEventListener("abort", end);
  });

/**
 * A project with a script. Agents and commands are the function `world.answer`, unless `real` asks for processes.
 * `launched` lists each prompt and command that was started.
 */
export async function createWorld({ real = false, plugins = [], clock = undefined, workers = 32, defaults = {} } = {}) {
  const top = scratchDirectory(onTestFinished);
  const root = join(top, "project");
  writeFiles(root, { "README.md": "A project.\n" });
  const env = {
    PATH: process.env.PATH,
    HOME: top,
    DOGGED_HOME: join(top, "home"),
    DOGGED_MAX_WORKERS: `${workers}`,
    OUT: top,
    API_KEY: "sk-very-secret-value-1234",
  };
  const file = join(top, "flow.ts");

  async function launch(text, call, site) {
    await site.assertOwner();
    const startedAt = Date.now();
    if (site.signal.aborted) return { ...(await hang(site.signal)), startedAt, endedAt: startedAt };
    await site.beforeStart?.();
    world.launched.push(text);
    world.calls.push(call);
    const answer = await world.answer(text, site.signal, call);
    const given = typeof answer === "string" ? { text: answer } : answer;
    return { text: `${text}!`, ...given, startedAt, endedAt: Date.now() };
  }
  const executor = {
    agent: async (call, _driver, site) => ({
      outcome: "ok",
      usage: NO_USAGE,
      toolCalls: {},
      stderr: "",
      ...(await launch(call.prompt, call, site)),
    }),
    async command(call, site) {
      const { outcome, ...times } = await launch(`$ ${call.command}`, call, site);
      const exitCode = outcome ? 1 : 0;
      return {
        ...times,
        outcome: outcome === "cancelled" ? outcome : "exited",
        exitCode,
        signal: null,
        stdout: "",
        stderr: "",
      };
    },
    close: async () => undefined,
  };
  const runtime = createRuntime({
    project: await findProject(root, env),
    ...{ env, clock, defaults: { keepAwake: false, ...defaults } },
    plugins: [
      scriptPlugin,
      { name: "test", drivers: [fakeDriver, commandDriver], executors: [{ name: "fake", create: () => executor }] },
      ...plugins,
    ],
    onWarning: (message) => world.warnings.push(message),
    async profile({ agent = "fake", agentCmd, model, role, systemPrompt = world.roles[role] }) {
      const choice = agentCmd
        ? { name: "command", driver: "command", command: agentCmd }
        : { name: agent, driver: "fake", model };
      return { agent: choice, fallbacks: [], role, systemPrompt, skills: [], warnings: [] };
    },
  });

  const world = {
    ...{ top, root, file, env, runtime },
    launched: [],
    calls: [],
    warnings: [],
    roles: {},
    answer: (_text, _signal, _call) => ({}),
    edit: (body) => writeFiles(top, { "flow.ts": body.includes("export default") ? body : scriptOf(body) }),
    write: (files) => writeFiles(root, files),
    read: (path) => readFileSync(join(root, path), "utf8"),
    /** The lines of a file that real processes append to, as `$OUT/name`. */
    lines: (name) => (existsSync(join(top, name)) ? readFileSync(join(top, name), "utf8").trimEnd().split("\n") : []),
    start(body, { limits = {}, ...request } = {}) {
      if (body) world.edit(body);
      return runtime.start({
        kind: "script",
        id: "r",
        request: { file, ...request },
        limits,
        executor: real ? "local" : "fake",
      });
    },
    run: async (body, options = {}) => (await world.start(body, options)).done,
    /** Forgets what was launched so far. */
    async resume(limits = {}) {
      world.launched = [];
      return (await runtime.resume("r", { limits })).done;
    },
    async events(type) {
      const events = [];
      for await (const { event } of runtime.events("r")) if (event.type === type) events.push(event);
      return events;
    },
    /** Starts or resumes the run in a process of its own, which is killed when it logs `last`. */
    async runUntilKilled(last, agentCmd) {
      const runner = fileURLToPath(new URL("runner.mjs", import.meta.url));
      const child = spawn(process.execPath, [runner, file, agentCmd, last], {
        cwd: root,
        env,
        stdio: ["ignore", "pipe", "pipe"],
      });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
      const [, signal] = await once(child, "close");
      return { ...output, signal };
    },
  };
  return world;
}
