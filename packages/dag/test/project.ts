import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime, findProject, NO_USAGE } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { dagPlugin } from "../src/index.js";

const shellDriver = {
  name: "command",
  capabilities: { model: true, readOnly: false, tokens: "final", cost: "final" },
  unavailable: async () => undefined,
  launch: async ({ agent, prompt, access }) => ({
    program: "/bin/sh",
    args: ["-c", agent.command],
    env: { ACCESS: access },
    stdin: prompt,
  }),
  reader() {
    const lines = [];
    return {
      read: (line) => lines.push(line) && [],
      finish: ({ code }) => ({
        outcome: code === 0 ? "ok" : "crashed",
        text: lines.join("\n"),
        usage: { ...NO_USAGE, output: 10, cost: 0.5 },
      }),
    };
  },
};

const ROLES = {
  explorer: "read-only",
  planner: "read-only",
  reviewer: "read-only",
  "security-reviewer": "read-only",
  implementer: "write",
  tester: "write",
};

async function profile({ role, agentCmd, model }) {
  if (role && !ROLES[role])
    throw new DoggedError("unknown-role", `There is no role "${role}".`, { hint: "See roles." });
  if (!agentCmd) throw new DoggedError("missing-agent", "No agent is chosen.", { hint: "Choose one." });
  const agent = { name: "command", driver: "command", command: agentCmd, model };
  return { agent, fallbacks: [], role, access: ROLES[role], skills: [], warnings: [] };
}

/** A workspace with a runtime. Commands find a folder outside the workspace in `$OUT`. */
export async function project(files = {}, options = {}) {
  const base = scratchDirectory(onTestFinished);
  const [root, out] = [join(base, "work"), join(base, "out")];
  for (const directory of [root, out]) mkdirSync(directory);
  writeFiles(root, files);
  const env = {
    PATH: process.env.PATH,
    OUT: out,
    DOGGED_HOME: join(base, "home"),
    DOGGED_MAX_WORKERS: "8",
    ...options.env,
  };
  const calls = [];
  /** `call: NAME` runs `options.work[NAME]` in this process, or else gives its rendered text as its output. */
  const callKind = {
    name: "call",
    fields: z.object({ call: z.string(), use: z.string().optional() }),
    prepare({ call, use = "none" }, site) {
      site.template(["call"], call);
      return { spec: call, workspace: use };
    },
    async run(call, node) {
      calls.push(node.id);
      if (call === "fail") return { status: "failed", reason: "told-to", message: `${node.id} was told to fail.` };
      const work = options.work?.[call];
      return (await work?.(node)) ?? { status: "succeeded", output: node.render(call) };
    },
  };
  const warnings = [];
  const runtime = createRuntime({
    project: await findProject(root, env),
    plugins: [dagPlugin, { name: "test", drivers: [shellDriver], nodeKinds: [callKind] }, ...(options.plugins ?? [])],
    env,
    profile,
    clock: options.clock,
    defaults: { keepAwake: false },
    onWarning: (warning) => warnings.push(warning),
  });
  const file = join(base, "flow.yaml");
  const save = (flow) => writeFiles(base, { "flow.yaml": flow.nodes ? JSON.stringify(flow) : flow });
  const start = (flow, { limits, ...request } = {}) => {
    if (flow !== undefined) save(flow);
    return runtime.start({ kind: "dag", id: "r", limits, request: { file, ...request } });
  };
  const text = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
  return {
    ...{ base, root, out, file, runtime, calls, warnings, save, start },
    run: async (flow, request) => (await start(flow, request)).done,
    resume: async (request) => (await runtime.resume("r", request)).done,
    data: async () => (await runtime.state("r")).data,
    read: (path) => text(join(root, path)),
    readOut: (path) => text(join(out, path)),
  };
}

export const statuses = (view) => Object.fromEntries(Object.entries(view.nodes).map(([id, node]) => [id, node.status]));

/** Shell text that waits until a file exists in `$OUT`. */
export const awaitFile = (name) => `until [ -e "$OUT/${name}" ]; do sleep 0.01; done`;
