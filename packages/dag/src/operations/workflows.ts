import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import {
  agentShape,
  clip,
  counted,
  defineOperation,
  type FieldOptions,
  type Line,
  limitSettingsSchema,
  table,
  toLimits,
  unmatchedProtect,
} from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";
import { compileWorkflow } from "../compile/workflow.js";
import { findWorkflow, isScriptFile } from "../file/source.js";
import { planWorkflow, type WorkflowPlan } from "../plan.js";
import { bindArguments } from "../run/prepare.js";

const workflowShape = {
  file: z
    .string()
    .min(1)
    .describe("A .yaml, .json, .ts, .js or .mjs file, or a name: fix, feature, review, research, or your own"),
  args: z.record(z.string(), z.string()).optional().describe("An argument of the workflow"),
  ...agentShape,
};

const fields: Record<string, FieldOptions> = { file: { toolName: "workflow" }, args: { flag: "--arg <key=value>" } };

export const run = defineOperation({
  name: "run",
  description: "Run a YAML workflow or a script.",
  input: z.strictObject({
    ...workflowShape,
    concurrency: z.int().positive().optional().describe("The most nodes at work at once (default: 16)"),
    worktree: z.boolean().optional().describe("Work in a worktree, which `apply` merges"),
  }),
  fields,
  preview: {
    flag: "dryRun",
    description: "Check it, and show the order and the most agent calls",
    operation: "validate",
  },
  command: {
    rank: 1,
    args: ["file"],
    mostUsed: ["args", "agent", "dryRun", "branch", "sandbox", "limits.maxCost", "detach"],
    examples: ['run feature --arg task="Add a --verbose flag"', "run release.yaml --dry-run"],
  },
  start({ worktree, args = {}, ...asked }, { runtime, cwd }) {
    const file = findWorkflow(asked.file, runtime.host.project.root, cwd);
    const kind = isScriptFile(file) ? "script" : "dag";
    return { kind, name: basename(file, extname(file)), request: { ...asked, file, args }, worktree };
  },
});

export interface Validation extends WorkflowPlan {
  readonly ok: true;
  readonly warnings: readonly string[];
}

function callsText(maxCalls: number | null): string {
  if (maxCalls === null) return "A goal or a script in it may call agents until a limit such as --max-calls stops it";
  return maxCalls === 0 ? "It calls no agent" : `At most ${counted(maxCalls, "agent call")}`;
}

const WORKSPACE: Readonly<Record<string, string>> = { exclusive: "writes", worktree: "in a worktree", read: "reads" };

function orderLines({ nodes }: Validation): Line[] {
  const rows = nodes.map(({ id, kind, stage, depth, needs, workspace, calls, if: condition }) => {
    const remarks = [
      needs.length > 0 && `after ${clip(needs.join(", "), 100)}`,
      condition && `if ${condition}`,
      calls !== null && calls > 1 && `up to ${calls} calls`,
    ];
    return [
      `${"  ".repeat(depth)}${stage}. ${id}`,
      kind,
      WORKSPACE[workspace] ?? "",
      remarks.filter(Boolean).join("; "),
    ];
  });
  return [...table(rows), ""];
}

export const validate = defineOperation({
  name: "validate",
  description: "Check a YAML workflow without running it. It gives the most agent calls that a run can make.",
  input: z.strictObject({
    ...workflowShape,
    limits: limitSettingsSchema.optional(),
    dryRun: z.boolean().optional().describe("Require the arguments that a run would, and show the order"),
  }),
  fields,
  readOnly: true,
  needsConfig: true,
  callers: ["person", "step"],
  command: { group: "Start work", args: ["file"], examples: ["validate release.yaml"] },
  async run({ file: asked, args, limits, dryRun, ...agent }, { runtime: { host }, cwd }): Promise<Validation> {
    const file = findWorkflow(asked, host.project.root, cwd);
    if (isScriptFile(file) && existsSync(file)) {
      throw new DoggedError("invalid-input", `${asked} is a script, whose steps are known only as it runs.`, {
        hint: `Bound what it may spend instead: ${PROGRAM} run ${asked} --max-calls 5`,
      });
    }
    const options = { agent, anyAgent: true, limits: { ...host.defaults.limits, ...toLimits(limits) } };
    const compiled = await compileWorkflow(file, host, options);
    if (dryRun || args) bindArguments(compiled, args);
    const warnings = [...compiled.warnings, ...unmatchedProtect(host.project.root, host.defaults.protect)];
    return { ok: true, ...planWorkflow(compiled.workflow), warnings };
  },
  render: (plan, { dryRun }) => [
    ...(dryRun ? orderLines(plan) : []),
    ...plan.warnings.map((warning) => `warning: ${warning}`),
    `${plan.name} is valid: ${counted(plan.order.length, "node")}. ${callsText(plan.maxCalls)}.${dryRun ? " Nothing was run." : ""}`,
  ],
});
