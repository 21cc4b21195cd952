import { Argument, type Command } from "commander";
import { examples, handle } from "../action.js";
import { duration } from "../flags.js";
import { inert, write } from "../output.js";

const renderers = (): Promise<typeof import("../render/upkeep.js")> => import("../render/upkeep.js");

export function registerUpkeep(program: Command): void {
  program.commandsGroup("Keep house:");
  const doctor = program.command("doctor").description("check agents, config and stored runs, and say what to fix");
  handle(examples(doctor, "dogged doctor"), async (invocation) => {
    const result = await invocation.dogged.doctor({});
    await invocation.show(result, (await renderers()).renderFindings);
    return result.ok ? 0 : 1;
  });

  const gc = program
    .command("gc")
    .description("remove old runs with their worktrees and snapshots")
    .option("--older-than <duration>", "how long a run must have been still (default: 30d)", duration)
    .option("--unfinished", "also runs that are paused or need a person")
    .option("--dry-run", "only say what would be removed");
  examples(gc, "dogged gc --dry-run", "dogged gc --older-than 7d");
  handle<{ olderThan?: string; unfinished?: boolean; dryRun?: boolean }>(gc, async (invocation, _args, flags) =>
    invocation.show(await invocation.dogged.gc(flags), (await renderers()).renderCollection),
  );

  const exportRun = program
    .command("export")
    .description("write a run to one archive, with secrets masked")
    .argument("<id>")
    .option("-o, --output <file>", "default: ID.dogged.gz");
  handle<{ output?: string }>(examples(exportRun, "dogged export last"), async (invocation, [id = ""], { output }) =>
    invocation.show(await invocation.dogged.export({ id, output }), ({ file, leftOut }) =>
      inert(
        [`Wrote ${file}`, ...leftOut.map((path) => `Left out, as it is not text or is over 8 MiB: ${path}`)].join("\n"),
      ),
    ),
  );

  const importRun = program.command("import").description("add an exported run, to be read").argument("<file>");
  handle(examples(importRun, "dogged import fix-1.dogged.gz"), async (invocation, [file = ""]) =>
    invocation.showRun(await invocation.dogged.import({ file })),
  );

  const completions = program
    .command("completions")
    .description("print the completion script for a shell")
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
    .action(async (shell: "bash" | "zsh" | "fish") => {
      const { completionScript } = await import("../completions.js");
      await write(completionScript(program, shell));
    });
  examples(completions, 'eval "$(dogged completions bash)"', "dogged completions fish | source");
}
