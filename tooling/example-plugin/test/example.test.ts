import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const DOGGED = at("../node_modules/@dogged/cli/dist/dogged.js");

const AGENT = `
echo '{"say":"Writing."}'
echo 'not JSON'
echo '{"tokens":{"input":5,"output":2}}'
echo hello > note.txt
echo '{"answer":"hello"}'
`;

const WORKFLOW = `
nodes:
  write: { prompt: Write a note, writes: [note.txt] }
  found: { needs: [write], contains: "{{ nodes.write.output }}", file: note.txt }
  missing: { needs: [write], contains: goodbye, file: note.txt, allowFailure: true }
`;

function project(plugins: string[]) {
  const base = scratchDirectory(onTestFinished);
  const cwd = join(base, "project");
  const config = {
    plugins,
    agent: "mine",
    agents: { mine: { driver: "json-lines", command: "sh", args: ["agent.sh"] } },
  };
  writeFiles(cwd, { "agent.sh": AGENT, "flow.yaml": WORKFLOW, ".dogged/config.yaml": JSON.stringify(config) });
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state"), STOP_LOG: join(base, "stops") };
  return {
    node: (...args: string[]) => spawnSync(process.execPath, args, { cwd, env, encoding: "utf8" }),
    stops: () => readFileSync(env.STOP_LOG, "utf8"),
  };
}

test("the config loads its driver, node kind and observer into the CLI", () => {
  const { node, stops } = project([at("../dist/index.js")]);
  const { stdout } = node(DOGGED, "run", "flow.yaml", "--id", "one", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    status: "succeeded",
    tokens: 7,
    nodes: { found: { status: "succeeded", output: "hello" }, missing: { status: "failed", reason: "not-found" } },
  });
  expect(stops()).toBe("one succeeded\n");
});

test("without the plugin, the workflow is refused before anything starts", () => {
  const { status, stderr } = project([]).node(DOGGED, "run", "flow.yaml");
  expect([status, stderr]).toEqual([2, expect.stringContaining("No plugin brings the driver")]);
});

test("a binary of one's own has the plugin built in, in its background runner too", () => {
  const { status, stdout, stderr } = project([]).node(at("../dist/own-binary.js"), "flow.yaml");
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: "succeeded\n", stderr: "" });
});
