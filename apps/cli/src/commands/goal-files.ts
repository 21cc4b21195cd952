import { Argument, type Command } from "commander";
import { examples, handle } from "../action.js";
import { inert, isTerminal } from "../output.js";

const STEP = "a turn's number, `start`, or an earlier rewind such as rewind-1";
const renderers = (): Promise<typeof import("../render/files.js")> => import("../render/files.js");

export function registerGoalFiles(program: Command): void {
  program.commandsGroup("Review a goal:");
  const diff = program
    .command("diff")
    .description("what a goal changed, in all or in one turn")
    .argument("<id>")
    .argument("[step]", STEP)
    .option("--stat", "only name the files");
  examples(diff, "dogged diff last", "dogged diff last 3 --stat");
  handle<{ stat?: boolean }>(diff, async (invocation, [id = "", step], { stat }) => {
    const { renderChanges, renderPatch } = await renderers();
    return invocation.show(await invocation.dogged.diff({ id, step }), ({ changes, patch }) => {
      if (stat) return renderChanges(changes);
      // Piped, it must stay exact for `git apply`.
      return isTerminal(process.stdout) ? renderPatch(patch) : patch;
    });
  });

  const rewind = program
    .command("rewind")
    .description("put the files back as they were after a turn")
    .argument("<id>")
    .argument("<step>", STEP);
  handle(
    examples(rewind, "dogged rewind last 2", "dogged rewind last start"),
    async (invocation, [id = "", step = ""]) => {
      const { renderChanges } = await renderers();
      return invocation.show(await invocation.dogged.rewind({ id, step }), (done) =>
        [renderChanges(done.changes), inert(`To undo this: dogged rewind ${done.id} ${done.undo}`)].join("\n"),
      );
    },
  );

  const verify = program
    .command("verify")
    .description("compare the files with the receipt, and check again")
    .argument("<id>");
  handle(examples(verify, "dogged verify last && git push"), async (invocation, [id = ""]) => {
    const result = await invocation.dogged.verify({ id }, { signal: invocation.interruption() });
    await invocation.show(result, (await renderers()).renderVerification);
    return result.ok ? 0 : 1;
  });

  const apply = program.command("apply").description("merge a goal's worktree into the workspace").argument("<id>");
  handle(examples(apply, "dogged apply last"), async (invocation, [id = ""]) => {
    const result = await invocation.dogged.apply({ id });
    await invocation.show(result, (await renderers()).renderApplication);
    return result.conflicts.length > 0 ? 3 : 0;
  });

  const force = program
    .command("force")
    .description("complete or block a goal by your own decision, on record")
    .argument("<id>")
    .addArgument(new Argument("<to>").choices(["complete", "block"]))
    .option("--reason <text>", "why, for the record");
  examples(force, 'dogged force last complete --reason "The failing test is a known flake"');
  handle<{ reason?: string }>(force, async (invocation, [id = "", to], { reason }) =>
    invocation.showRun(await invocation.dogged.force({ id, to: to === "block" ? "block" : "complete", reason })),
  );
}
