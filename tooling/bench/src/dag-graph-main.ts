// Runs one workflow of no-op nodes, in a process of its own, and prints its time and peak memory.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import {
  createRuntime,
  findProject,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
  type StepType,
} from "@dogged/core";
import { dagPlugin } from "@dogged/dag";
import { z } from "zod";

const [directory = "", file = "", size = ""] = process.argv.slice(2);

let steps = 0;
const noopStep: StepType<null, number> = {
  name: "noop",
  input: z.null(),
  result: z.number(),
  run: async () => ++steps,
};
const noopNode: NodeKind = {
  name: "noop",
  fields: z.object({ noop: z.boolean() }),
  prepare: (): PreparedNode<null> => ({ spec: null, workspace: "none" }),
  run: async (_spec, node): Promise<NodeResult> => ({ status: "succeeded", output: await node.step(noopStep, null) }),
};

const root = join(directory, "work");
mkdirSync(root, { recursive: true });
const project = await findProject(root, { DOGGED_HOME: join(directory, "home") });
const runtime = createRuntime({
  project,
  plugins: [dagPlugin, { name: "noop", stepTypes: [noopStep], nodeKinds: [noopNode] }],
});

const start = performance.now();
const { status, message } = await (await runtime.start({ kind: "dag", request: { file } })).done;
const ms = performance.now() - start;
if (status !== "succeeded" || steps !== Number(size)) throw new Error(`${status} after ${steps} steps: ${message}`);
console.log(JSON.stringify({ ms, megabytes: process.resourceUsage().maxRSS / 1024 }));
