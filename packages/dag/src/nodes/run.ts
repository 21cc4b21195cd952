import {
  LARGEST_COMMAND_OUTPUT,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
  runCommandTask,
} from "@dogged/core";
import { z } from "zod";
import { text } from "../file/fields.js";
import { nodeResultOf, taskOf } from "./task.js";

const fields = z.object({ run: text.describe("A shell command. Values reach it through `env`.") });

export const runKind: NodeKind<z.infer<typeof fields>, string> = {
  name: "run",
  fields,
  prepare({ run }, context): PreparedNode<string> {
    context.command(["run"], run);
    return { spec: run, workspace: "shared" };
  },
  async run(command, node): Promise<NodeResult> {
    const task = await runCommandTask(node.run, { ...taskOf(node), command });
    const result = nodeResultOf(task, node, task.text);
    const { exitCode, truncated } = task.command ?? {};
    if (truncated)
      node.run.host.warn(`The output of ${node.id} is only the first ${LARGEST_COMMAND_OUTPUT} bytes that it printed.`);
    return { ...result, details: { ...result.details, exitCode, truncated: truncated || undefined } };
  },
};
