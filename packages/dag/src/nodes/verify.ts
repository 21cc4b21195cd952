import {
  type NodeContext,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
  runVerifyTask,
  type TaskCheck,
  type VerifierOptions,
} from "@dogged/core";
import { z } from "zod";
import { checkPatterns } from "../compile/common.js";
import { text, texts } from "../file/fields.js";
import { graphNodeOf, recordOf, siblingOf, triesOf } from "../run/surroundings.js";
import { nodeResultOf, taskOf } from "./task.js";
import { joined, takeVerifierOptions, verifierFields, withDefaults } from "./verifier-fields.js";

const fields = z.object({
  verify: text.describe("The node whose work is judged. Its agent gets a goal's protection."),
  checks: texts.optional().describe("Shell commands that must pass. Default: the config's, or the project's tests."),
  check: texts.optional().describe("The same as `checks`."),
  sendBack: z.int().min(0).max(20).optional().describe("How often a failure goes back to that node's agent."),
  protect: texts.optional(),
  allowEdit: texts.optional(),
  ...verifierFields.shape,
});
type Fields = z.infer<typeof fields>;

export interface VerifySpec extends Pick<Fields, "verify" | "checks" | "sendBack" | "protect" | "allowEdit"> {
  readonly options: VerifierOptions;
}

/** A whole command may come from an argument. Inside a command, a value would run as shell text unawares. */
const ARGUMENT = /^\s*\{\{\s*args\.[\w-]+\s*\}\}\s*$/;

function checkOf({ checks: given = [], protect, allowEdit, options }: VerifySpec, node: NodeContext): TaskCheck {
  const { host } = node.run;
  const own = given.map((check) => (ARGUMENT.test(check) ? node.render(check).trim() : check)).filter(Boolean);
  const checks = own.length > 0 ? own : [...(host.defaults.checks ?? [])];
  return { ...withDefaults(options, host), checks, protect, allowEdit, protectTests: true };
}

/** What a `prompt` node's agent is held to, if a `verify` node names it. */
export function verificationOf(node: NodeContext): { check: TaskCheck; sendBack: number } | undefined {
  const name = graphNodeOf(node.run, node.id)?.verifiedBy;
  const verifier = name === undefined ? undefined : graphNodeOf(node.run, siblingOf(node.id, name));
  if (!verifier) return undefined;
  const spec = verifier.spec as VerifySpec;
  const own = Object.entries(verifier.env ?? {}).map(([key, value]) => [key, node.render(value)]);
  const env = { ...taskOf(node).env, ...Object.fromEntries(own) };
  return { check: { ...checkOf(spec, node), env, timeoutMs: verifier.timeoutMs }, sendBack: spec.sendBack ?? 0 };
}

export const verifyKind: NodeKind<Fields, VerifySpec> = {
  name: "verify",
  fields,
  prepare(given, context): PreparedNode<VerifySpec> {
    const [options, { verify, check, checks, sendBack, protect, allowEdit }] = takeVerifierOptions(given, context);
    for (const [key, commands = []] of Object.entries({ check, checks }))
      for (const command of commands) context[ARGUMENT.test(command) ? "template" : "command"]([key], command);
    for (const [key, patterns = []] of Object.entries({ protect, allowEdit }))
      checkPatterns(patterns, [key], context.problem);
    const spec = { verify, checks: joined(check, checks), sendBack, protect, allowEdit, options };
    return { spec, workspace: "shared" };
  },
  async run(spec, node): Promise<NodeResult> {
    const { run } = node;
    const worker = siblingOf(node.id, spec.verify);
    const lists = graphNodeOf(run, worker)?.spec as Pick<VerifySpec, "protect" | "allowEdit">;
    const task = taskOf(node);
    const check = {
      ...checkOf(spec, node),
      ...{ protect: joined(lists.protect, spec.protect), allowEdit: joined(lists.allowEdit, spec.allowEdit) },
      env: task.env,
      timeoutMs: node.timeoutMs,
      earlier: [...triesOf(run, worker), ...triesOf(run, node.id).slice(0, -1)],
    };
    const result = await runVerifyTask(run, { ...task, check, stretches: recordOf(run, worker)?.spans });
    return nodeResultOf(result, node, result.text);
  },
};
