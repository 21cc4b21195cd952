import {
  findReview,
  type NodeContext,
  type NodeKind,
  type NodeResult,
  objectionIn,
  type PreparedNode,
  runAgentTask,
  schemaProblems,
  type TaskCheck,
  type TaskResult,
  type VerifierOptions,
} from "@dogged/core";
import { z } from "zod";
import { checkPatterns } from "../compile/common.js";
import { text, texts } from "../file/fields.js";
import type { DagInput } from "../run/state.js";
import { triesOf } from "../run/surroundings.js";
import { answersIn, combinedPrompt } from "./combined-prompt.js";
import { hasLateCheck, runLateCheck } from "./late-check.js";
import { nodeResultOf, taskOf } from "./task.js";
import { takeVerifierOptions, verifierFields, withDefaults } from "./verifier-fields.js";
import { verificationOf } from "./verify.js";

export const agentFields = {
  role: text.optional(),
  agent: text.optional(),
  model: text.optional(),
  skills: texts.optional(),
};

const fields = z.object({
  prompt: text.describe("What an agent is asked. It may hold templates."),
  ...agentFields,
  schema: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("A JSON Schema. The output is the value that matches it."),
  review: z
    .enum(["code", "design"])
    .optional()
    .describe("The answer is a review, and the node fails unless it approves."),
  check: text.optional().describe("A shell command that must pass after the answer."),
  protect: texts.optional().describe("Paths in which the agent's changes are undone."),
  allowEdit: texts.optional().describe("Paths that it may change although they are protected."),
  ...verifierFields.shape,
});
type Fields = z.infer<typeof fields>;

interface Spec extends Omit<Fields, keyof typeof agentFields | keyof typeof verifierFields.shape> {
  readonly options?: VerifierOptions | undefined;
  readonly profile: string;
  readonly access: "write" | "read-only" | "none";
}

export function promptOf(template: string, node: NodeContext): string {
  return [node.render(template, node.run.host.redact), node.guidance].filter(Boolean).join("\n\n");
}

/** A node's check may be about anything, so of the config's settings it gets only those that ask no more of it. */
function ownCheck({ check, options = {} }: Spec, node: NodeContext): TaskCheck | undefined {
  if (!check) return undefined;
  const { testReports, allowFailing } = withDefaults(options, node.run.host);
  return { ...options, testReports, allowFailing, checks: [check], env: taskOf(node).env };
}

function ask(spec: Spec, prompt: string, node: NodeContext): Promise<TaskResult> {
  const { profile: key, access, schema, protect, allowEdit, review: subject } = spec;
  // In a rerun, the work under review began with the earlier runs.
  const review = subject && { subject, since: (node.run.input as DagInput).rerun?.history[0]?.before };
  const task = { ...taskOf(node), profile: node.profile(key), prompt, access, schema, protect, allowEdit, review };
  const { check = ownCheck(spec, node), sendBack } = verificationOf(node) ?? {};
  const judged = check && { check: { ...check, earlier: triesOf(node.run, node.id).slice(0, -1) }, sendBack };
  return runAgentTask(node.run, { ...task, ...judged, ...(access !== "write" && { writes: [] }), outagesOnly: true });
}

function conclude(spec: Spec, task: TaskResult, node: NodeContext, answer: string, output: unknown): NodeResult {
  const { role, skills } = node.profile(spec.profile);
  const plain = nodeResultOf(task, node, output);
  const review = plain.status === "succeeded" ? findReview(answer, spec.review ?? "code") : undefined;
  const details = { ...plain.details, role, skills: skills.map(({ name }) => name), ...(review && { review }) };
  if (plain.status !== "succeeded" || !spec.review) return { ...plain, details };
  // A review that asks for changes fails its node, and so does an answer that holds no verdict.
  const result = { ...plain, details, output: review ?? output };
  const objection = objectionIn(review);
  return objection ? { ...result, status: "failed", reason: objection.category, message: objection.message } : result;
}

export const promptKind: NodeKind<Fields, Spec> = {
  name: "prompt",
  fields,
  async prepare(given, context): Promise<PreparedNode<Spec>> {
    const [options, { prompt, schema, review, check, protect, allowEdit, ...who }] = takeVerifierOptions(
      given,
      context,
    );
    const [option] = Object.keys(given).filter((key) => key in verifierFields.shape);
    if (option && !check) context.problem([option], `\`${option}\` says how a check is judged. Add \`check\`.`);
    context.template(["prompt"], prompt);
    if (check) context.command(["check"], check);
    for (const [key, patterns = []] of Object.entries({ protect, allowEdit }))
      checkPatterns(patterns, [key], context.problem);
    for (const { at, message } of schemaProblems(schema ?? {})) context.problem(["schema", ...at], message);
    if (schema && review)
      context.problem(["schema"], "A review has a schema of its own. Leave out `schema` or `review`.");
    const { key = "", profile } = (await context.profile(who)) ?? {};
    const readOnly = context.writes?.length === 0 || (review !== undefined && !profile?.access && !context.writes);
    const access = readOnly && profile?.access !== "none" ? "read-only" : (profile?.access ?? "write");
    // Beside another writer, a change to a protected file could be that one's.
    const workspace = access !== "write" ? "read" : profile?.access || protect?.length ? "exclusive" : "shared";
    const alone = access === "write" || (schema ?? review ?? check ?? protect);
    const spec = { prompt, profile: key, access, schema, review, check, protect, allowEdit } as const;
    return { spec: option ? { ...spec, options } : spec, workspace, calls: 1, batch: alone ? undefined : key };
  },
  async run(spec, node): Promise<NodeResult> {
    const late = spec.check && hasLateCheck(node) ? spec.check : undefined;
    const task = await ask(late ? { ...spec, check: undefined } : spec, promptOf(spec.prompt, node), node);
    const output = spec.schema && task.ok ? task.structured : task.text;
    const result = conclude(spec, task, node, task.text, output);
    if (result.status !== "succeeded") return result;
    if (output !== undefined) return late ? runLateCheck(result, late, node) : result;
    return { ...result, status: "failed", reason: "invalid-output", message: "The answer is empty." };
  },
  async runTogether(members, lead): Promise<(NodeResult | undefined)[]> {
    const [first] = members;
    if (!first) return [];
    const prompts = members.map(({ spec, node }) => ({ id: node.id, prompt: promptOf(spec.prompt, node) }));
    const access = first.spec.access === "none" ? "none" : "read-only";
    const task = await ask({ ...first.spec, access }, combinedPrompt(prompts), lead);
    const answers = answersIn(task.ok ? task.text : "");
    return members.map(({ spec, node }) => {
      const answer = answers.get(node.id);
      return answer ? conclude(spec, task, node, answer, answer) : undefined;
    });
  },
};
