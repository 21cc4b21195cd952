import { resolve } from "node:path";
import {
  type NodeContext,
  type NodeKind,
  type NodeResult,
  type PrepareContext,
  type PreparedNode,
  pathWithin,
} from "@dogged/core";
import { z } from "zod";
import { checkPatterns } from "../compile/common.js";
import { count, text, texts } from "../file/fields.js";
import type { DagInput } from "../run/state.js";
import { graphNodeOf } from "../run/surroundings.js";
import { agentFields, promptOf } from "./prompt.js";
import { runChildNode } from "./task.js";
import { joined, takeVerifierOptions, verifierFields } from "./verifier-fields.js";

const flag = z.boolean().optional();
const LIMITS = ["maxTurns", "maxRejections", "maxNoProgress"] as const;

const fields = z.object({
  goal: text.describe("The objective of a goal loop. It may hold templates."),
  checks: texts.optional().describe("Shell commands that must pass."),
  check: texts.optional().describe("The same as `checks`."),
  protect: texts.optional(),
  allowEdit: texts.optional(),
  readOnly: flag,
  judge: flag,
  checkDir: text.optional(),
  fresh: flag,
  compactEvery: count.optional(),
  maxTurns: count.optional(),
  maxRejections: count.optional(),
  maxNoProgress: count.optional(),
  ...agentFields,
  ...verifierFields.shape,
  strict: flag.describe("Wait for an approval if the verdict has concerns."),
  ifFailing: flag.describe("Call no agent if the checks pass at the start."),
  specs: texts.optional().describe("Requirement files, which a judge grades."),
  judgeAgent: text.optional(),
  judgeModel: text.optional(),
});
type Fields = z.infer<typeof fields>;

/** Where a goal's view has its last words. */
const answerSchema = z.object({
  lastClaim: z.object({ summary: z.string().optional() }).optional(),
  lastAnswer: z.string().optional(),
});

interface Spec {
  readonly goal: string;
  readonly request: Readonly<Record<string, unknown>>;
  readonly limits: Pick<Fields, (typeof LIMITS)[number]>;
  /** Only for the definition's hash: the goal looks its profile up when it starts. */
  readonly profile: string | undefined;
}

/** What the goal loop would refuse, only once the nodes before it have been paid for. */
function checkContract(own: Partial<Fields>, access: string | undefined, { host, problem }: PrepareContext): void {
  const { checks, readOnly, checkDir } = own;
  if (readOnly) {
    if (checkDir) problem(["checkDir"], "A read-only goal works in its artifact folder, so `checkDir` does not apply.");
    return;
  }
  const { root } = host.project;
  if (!checks?.length && !host.defaults.checks?.length) {
    problem(["goal"], "A goal that may write needs `checks`, to know when it is done.");
  }
  if (access && access !== "write")
    problem(["role"], "This role may not write. Choose another, or add `readOnly: true`.");
  if (checkDir && pathWithin(root, resolve(root, checkDir)) === undefined) {
    problem(["checkDir"], "`checkDir` must be a folder of the project.");
  }
}

/** A judge grades the files of the node's `spec` too. */
function specsFor({ judge, judgeAgent, judgeModel, specs = [] }: Spec["request"], node: NodeContext): object {
  const frozen = (node.run.input as DagInput).specs;
  const paths = graphNodeOf(node.run, node.id)?.specs?.flatMap((key) => frozen[key]?.path ?? []) ?? [];
  if (paths.length === 0 || !(judge || judgeAgent || judgeModel)) return {};
  return { specs: [...new Set([...(specs as string[]), ...paths])] };
}

export const goalKind: NodeKind<Fields, Spec> = {
  name: "goal",
  fields,
  async prepare(given, context): Promise<PreparedNode<Spec>> {
    const [options, rest] = takeVerifierOptions(given, context);
    const { goal, check, maxTurns, maxRejections, maxNoProgress, ...own } = rest;
    const { role, agent, model, skills } = own;
    const checks = joined(check, own.checks);
    context.host.registry.runKind("goal");
    context.template(["goal"], goal);
    for (const command of checks ?? []) context.command([check?.includes(command) ? "check" : "checks"], command);
    for (const key of ["protect", "allowEdit"] as const) checkPatterns(own[key] ?? [], [key], context.problem);
    const frozen = await context.profile({ role, agent, model, skills });
    checkContract({ ...own, checks }, frozen?.profile.access, context);
    const chosen = agent ? { agent, model } : { ...context.agent, model: model ?? context.agent.model };
    const spec = {
      goal,
      request: { ...own, checks, ...chosen, ...options },
      limits: { maxTurns, maxRejections, maxNoProgress },
      profile: frozen?.key,
    };
    return { spec, workspace: own.readOnly ? "read" : "exclusive", calls: Infinity };
  },
  run({ goal, request, limits: own }, node): Promise<NodeResult> {
    const objective = promptOf(goal, node);
    // The run's limit counts where it is the higher, so that `resume --max-turns` reaches the goal.
    const limits = Object.fromEntries(
      LIMITS.map((name) => [name, Math.max(own[name] ?? 0, node.run.state.limits[name] ?? 0) || undefined]),
    );
    const child = {
      kind: "goal",
      request: { ...request, ...specsFor(request, node), objective, name: node.id.slice(-100) },
      limits,
    };
    return runChildNode(node, child, (view) => {
      const { lastClaim, lastAnswer } = answerSchema.parse(view);
      return lastClaim?.summary || lastAnswer || "";
    });
  },
};
