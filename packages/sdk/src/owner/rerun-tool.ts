import { clip } from "@dogged/core";
import { type RerunPlan, rerunOptionsSchema } from "@dogged/dag";
import { z } from "zod";
import { chooseRun } from "./chat-runs.js";
import { requestKeySchema, startOnce } from "./start-once.js";
import { limitsArgument } from "./start-tools.js";
import { defineOwnerTool, type OwnerResult } from "./tool.js";

function planResult({ parent, ok, reset, reused, reasons, drift, commands }: RerunPlan): OwnerResult {
  const line = (name: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${name}: ${clip(items.join(", "), 1000)}`] : [];
  const lines = [
    `A rerun of ${parent} ${ok ? "can start" : "is blocked"}.`,
    ...line("Runs again", reset),
    ...line("Reused", reused),
    ...line("Reasons", reasons),
    ...line(
      "Changed since",
      drift.map(({ path }) => path),
    ),
    ...line("Would work", ok ? [] : commands),
  ];
  return { text: lines.join("\n"), data: { id: parent, ok, reasons } };
}

export const rerunTool = defineOwnerTool({
  name: "dogged_rerun",
  description: "Start a new run that repeats what failed or is stale in a DAG's run, and reuses the rest.",
  input: rerunOptionsSchema.omit({ agentCmd: true }).extend({
    id: z.string().min(1).optional().describe("The run to repeat. Default: this chat's newest"),
    plan: z.boolean().optional().describe("Only say what would run again, and why"),
    limits: limitsArgument,
    requestKey: requestKeySchema,
  }),
  async run(input, context) {
    const { id, plan, requestKey: _key, ...options } = input;
    const parent = (): Promise<string> => chooseRun(id, context, "newest");
    if (plan) return planResult(await context.dogged.planRerun({ ...options, parent: await parent() }));
    return startOnce("rerun", input, context, async (launch, call) =>
      context.dogged.rerun({ ...options, ...launch, parent: await parent() }, call),
    );
  },
});
