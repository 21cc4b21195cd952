import {
  hiddenFailures,
  LARGEST_COMMAND_OUTPUT,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
  runCommandTask,
} from "@dogged/core";
import { z } from "zod";
import { text } from "../file/fields.js";
import { nodeResultOf, taskOf } from "./task.js";

const MOST_WARNINGS = 3;

const fields = z.object({
  run: text.describe("A shell command. Values reach it through `env`."),
  strict: z
    .boolean()
    .optional()
    .describe("Also fail if an earlier line does, or the left side of a pipe into a viewer."),
});

/** A command that is not strict is its text alone, so that `strict: false` leaves the definition's hash as it is. */
type Spec = string | { readonly command: string; readonly strict: true };

export const commandOf = (spec: unknown): string =>
  typeof spec === "string" ? spec : (spec as Exclude<Spec, string>).command;

export const runKind: NodeKind<z.infer<typeof fields>, Spec> = {
  name: "run",
  fields,
  prepare({ run, ...own }, context): PreparedNode<Spec> {
    context.command(["run"], run);
    const strict = own.strict ?? context.strict;
    const hidden = strict === undefined ? hiddenFailures(run).slice(0, MOST_WARNINGS) : [];
    const advice = "Add `strict: true` to fail on it, or `strict: false` to leave it so.";
    if (hidden.length > 0) context.warn([...hidden.map(({ message }) => message), advice].join(" "));
    return { spec: strict ? { command: run, strict } : run, workspace: "shared" };
  },
  async run(spec, node): Promise<NodeResult> {
    const task = await runCommandTask(node.run, {
      ...taskOf(node),
      ...(typeof spec === "string" ? { command: spec } : spec),
    });
    const result = nodeResultOf(task, node, task.text);
    const { exitCode, truncated } = task.command ?? {};
    if (truncated)
      node.run.host.warn(`The output of ${node.id} is only the first ${LARGEST_COMMAND_OUTPUT} bytes that it printed.`);
    return { ...result, details: { ...result.details, exitCode, truncated: truncated || undefined } };
  },
};
