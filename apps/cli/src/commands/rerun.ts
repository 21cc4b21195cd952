import type { LimitSettings } from "@dogged/sdk";
import { type Command, InvalidArgumentError, Option } from "commander";
import { examples, handle } from "../action.js";
import { type AgentFlags, agentIn, collect, DETACH, limitsIn, withAgentFlags, withLimitFlags } from "../flags.js";
import { inert } from "../output.js";
import { argument } from "./workflows.js";

interface RerunFlags extends AgentFlags, LimitSettings {
  readonly from?: string[];
  readonly all?: boolean;
  readonly plan?: boolean;
  readonly rollback?: boolean;
  readonly acceptDrift?: string[];
  readonly repeatEffects?: string[];
  readonly prompt?: Record<string, string>;
  readonly arg?: Record<string, string>;
  readonly expect?: string;
  readonly requestId?: string;
  readonly id?: string;
  readonly detach?: boolean;
}

const REFUSED = 4;

function prompt(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const cut = text.indexOf("=");
  if (cut < 1) throw new InvalidArgumentError('Expected NODE=TEXT, such as implement="Keep the old API".');
  const [node, words] = [text.slice(0, cut), text.slice(cut + 1)];
  return { ...earlier, [node]: Object.hasOwn(earlier, node) ? `${earlier[node]}\n\n${words}` : words };
}

export function registerRerun(program: Command): void {
  const rerun = program
    .command("rerun")
    .description("repeat what failed or is stale in a DAG's run, and reuse the rest")
    .argument("<id>")
    .option("--from <node>", "reset this node and its descendants; repeat for more", collect)
    .addOption(new Option("--all", "start the task anew, with feedback").conflicts("from"))
    .option("--plan", "only show what would be reset and reused")
    .option("--rollback", "first undo what the reset nodes changed; hand edits stay")
    .option("--accept-drift <glob>", "changes here make no node stale; repeat for more", collect)
    .option("--repeat-effects <node>", "let this finished node repeat its external effects", collect)
    .option("--prompt <node=text>", "guidance for a reset agent node, up to 4,000 characters", prompt)
    .option("--arg <key=value>", "a new value for an argument of the workflow", argument)
    .addOption(new Option("--expect <fingerprint>", "refuse unless the plan is the one shown").conflicts("plan"))
    .option("--request-id <key>", "repeating the command with this key starts no second run")
    .option("--id <id>", "the new run's id")
    .option(...DETACH);
  examples(
    withLimitFlags(withAgentFlags(rerun)),
    "dogged rerun last",
    "dogged rerun last --plan",
    'dogged rerun fix-1 --from implement --rollback --prompt implement="Keep the old API"',
  );
  handle<RerunFlags>(rerun, async (invocation, [parent = ""], flags) => {
    const { from, all, rollback, acceptDrift, repeatEffects, prompt: prompts, arg: args } = flags;
    const { expect, requestId, id, detach } = flags;
    const options = { from, all, rollback, acceptDrift, repeatEffects, prompts, args, ...agentIn(flags) };
    const input = { parent, ...options, limits: limitsIn(flags) };
    if (!flags.plan) {
      return invocation.drive(detach, (call) =>
        invocation.dogged.rerun({ ...input, expect, requestId, id, detach }, call),
      );
    }
    const plan = await invocation.dogged.planRerun(input);
    const { renderPlan } = await import("../render/rerun.js");
    await invocation.show(plan, renderPlan);
    return plan.ok ? 0 : REFUSED;
  });
}

export function registerSupersede(program: Command): void {
  const supersede = program
    .command("supersede")
    .description("close a run that you give up on; it can still be rerun")
    .argument("<id>")
    .option("--request-id <key>", "repeating the command with this key changes nothing");
  handle<{ requestId?: string }>(examples(supersede, "dogged supersede fix-1"), async (invocation, [id = ""], flags) =>
    invocation.show(await invocation.dogged.supersede({ id, ...flags }), (view) => inert(`${view.id} is superseded.`)),
  );
}
