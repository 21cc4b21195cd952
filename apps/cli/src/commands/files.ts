import { Writable } from "node:stream";
import { Argument, type Command } from "commander";
import { examples, handle } from "../action.js";
import { inert, isTerminal, write } from "../output.js";

const STEP = "a turn's number, a node or a call, `start`, or an earlier rewind such as rewind-1";
const renderers = (): Promise<typeof import("../render/files.js")> => import("../render/files.js");

export function registerFiles(program: Command): void {
  program.commandsGroup("Review the work:");
  const diff = program
    .command("diff")
    .description("what a run changed, in all or in one step")
    .argument("<id>")
    .argument("[step]", STEP)
    .option("--stat", "only name the files")
    .option("--raw", "the exact bytes, with no secret masked, for git apply");
  examples(diff, "dogged diff last", "dogged diff last 3 --stat", "dogged diff last --raw | git apply");
  handle<{ stat?: boolean; raw?: boolean }>(diff, async (invocation, [id = "", step], { stat, raw }) => {
    // A terminal gets text, in which nothing can pass for a command to it.
    if (raw && !stat && !invocation.json && !isTerminal(process.stdout)) {
      const output = new Writable({
        write: (chunk: Buffer, _encoding, done) => void write(chunk).then(() => done(), done),
      });
      await invocation.dogged.diff({ id, step, raw }, { output });
      return 0;
    }
    const { renderChanges, renderPatch } = await renderers();
    return invocation.show(
      await invocation.dogged.diff({ id, step, raw: raw && !stat }),
      ({ changes, patch, masked }) => {
        if (stat) return renderChanges(changes);
        if (masked && !isTerminal(process.stdout))
          invocation.dogged.runtime.host.warn(
            "This diff is masked, and cannot be applied. Add --raw for the exact one.",
          );
        // Piped, it must stay exact for `git apply`.
        return isTerminal(process.stdout) ? renderPatch(patch) : patch;
      },
    );
  });

  const rewind = program
    .command("rewind")
    .description("put the files back as they were after a step")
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
    .description("compare the files with a goal's receipt, and check again")
    .argument("<id>");
  handle(examples(verify, "dogged verify last && git push"), async (invocation, [id = ""]) => {
    const result = await invocation.dogged.verify({ id }, { signal: invocation.interruption() });
    await invocation.show(result, (await renderers()).renderVerification);
    return result.ok ? 0 : 1;
  });

  const apply = program
    .command("apply")
    .description("merge a run's worktree into the workspace")
    .argument("<id>")
    .option("--keep", "settle the conflicts of the last apply: your files stay as they are");
  handle<{ keep?: boolean }>(examples(apply, "dogged apply last"), async (invocation, [id = ""], { keep }) => {
    const result = await invocation.dogged.apply({ id, keep });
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
