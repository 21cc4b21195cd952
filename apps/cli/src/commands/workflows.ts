import type { LimitSettings, RunView } from "@dogged/sdk";
import { type Command, InvalidArgumentError } from "commander";
import { examples, handle } from "../action.js";
import { type AgentFlags, agentIn, count, DETACH, limitsIn, withAgentFlags, withLimitFlags } from "../flags.js";
import { inert } from "../output.js";
import { type ExecutorFlags, executorIn, withExecutorFlags } from "./worker.js";

interface RunFlags extends AgentFlags, ExecutorFlags, LimitSettings {
  readonly arg?: Record<string, string>;
  readonly concurrency?: number;
  readonly worktree?: boolean;
  readonly dryRun?: boolean;
  readonly id?: string;
  readonly detach?: boolean;
}

export function argument(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const cut = text.indexOf("=");
  if (cut < 1) throw new InvalidArgumentError("Expected KEY=VALUE.");
  return { ...earlier, [text.slice(0, cut)]: text.slice(cut + 1) };
}

const renderers = (): Promise<typeof import("../render/dag.js")> => import("../render/dag.js");

export function registerRun(program: Command): void {
  program.commandsGroup("Start work:");
  const run = program
    .command("run")
    .description("run a DAG or a script")
    .argument("<file>", "a .yaml, .json, .ts, .js or .mjs file, or a name: fix, feature, review, research, or your own")
    .option("--arg <key=value>", "an argument of the workflow; repeat for more", argument)
    .option("--concurrency <n>", "the most nodes at work at once (default: 16)", count)
    .option("--worktree", "work in a worktree; merge it with `dogged apply`")
    .option("--dry-run", "check it, and show the order and the most agent calls")
    .option("--id <id>", "the new run's id")
    .option(...DETACH);
  examples(
    withExecutorFlags(withLimitFlags(withAgentFlags(run))),
    'dogged run feature --arg task="Add a --verbose flag"',
    "dogged run release.yaml --dry-run",
  );
  handle<RunFlags>(run, async (invocation, [file = ""], flags) => {
    const { arg: args, concurrency, worktree, dryRun, id, detach } = flags;
    const input = { file, args, ...agentIn(flags), limits: limitsIn(flags) };
    if (dryRun)
      return invocation.show(await invocation.dogged.validate({ ...input, dryRun }), (await renderers()).renderPlan);
    const request = { ...input, ...executorIn(flags), concurrency, worktree, id, detach };
    return invocation.drive(detach, (options) => invocation.dogged.run(request, options));
  });

  const validate = program
    .command("validate")
    .description("check a DAG without running it")
    .argument("<file>", "a file or a name");
  handle(examples(validate, "dogged validate release.yaml"), async (invocation, [file = ""]) =>
    invocation.show(await invocation.dogged.validate({ file }), (await renderers()).renderValidation),
  );
}

export function registerReport(program: Command): void {
  const report = program.command("report").description("print all about a run, as Markdown").argument("<id>");
  handle(examples(report, "dogged report last > report.md"), async (invocation, [id = ""]) =>
    invocation.show(await invocation.dogged.report({ id }), (await renderers()).renderReport),
  );
}

function afterwards(done: string, { id, status }: RunView): string {
  const going = status === "running" || status === "waiting";
  return inert(
    `${done}. ${going ? `${id} goes on in the background: \`dogged wait ${id}\`` : `${id} is now ${status}`}.`,
  );
}

export function registerDecisions(program: Command): void {
  const decisions = [
    ["approve", "give the approval that a run waits for", "Approved"],
    ["reject", "refuse it, which fails the node that asked", "Rejected"],
  ] as const;
  for (const [name, description, done] of decisions) {
    const command = program
      .command(name)
      .description(description)
      .argument("<id>")
      .argument("[node]", "needed if several nodes await approval")
      .option("-m, --comment <text>", "kept with the decision, and the node's output")
      .option("--request-id <key>", "repeating the command with this key changes nothing");
    handle<{ comment?: string; requestId?: string }>(
      examples(command, `dogged ${name} last`),
      async (invocation, [id = "", node], flags) =>
        invocation.show(await invocation.dogged[name]({ id, node, ...flags }), (view) => afterwards(done, view)),
    );
  }

  const cancel = program
    .command("cancel-node")
    .description("end one node of a DAG, and let the others go on")
    .argument("<id>")
    .argument("<node>");
  handle(examples(cancel, "dogged cancel-node last reviews/3"), async (invocation, [id = "", node = ""]) =>
    invocation.show(await invocation.dogged.cancelNode({ id, node }), (view) =>
      afterwards(`${node} is cancelled`, view),
    ),
  );
}
