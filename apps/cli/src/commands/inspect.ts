import type { Command } from "commander";
import { examples, handle } from "../action.js";
import { duration } from "../flags.js";
import { stdoutClosed, write } from "../output.js";

const FOLLOW: readonly [string, string] = ["-f, --follow", "go on until the run ends or needs a person"];

export function registerInspect(program: Command): void {
  program.commandsGroup("Look at runs:");
  const list = program.command("list").description("the project's runs, newest first");
  handle(
    examples(list, "dogged list --json | jq -r '.[].id'"),
    async (invocation) => {
      const { renderList } = await import("../render/run.js");
      const runs = await invocation.dogged.list({});
      if (runs.length === 0) invocation.warnOfLostRuns();
      return invocation.show(runs, renderList);
    },
    async (globals) => (await import("../glance.js")).showSavedList(globals),
  );

  const status = program.command("status").description("where a run stands, and what to do next").argument("<id>");
  handle(
    examples(status, "dogged status last"),
    async (invocation, [id = ""]) => invocation.showRun(await invocation.dogged.status({ id })),
    async (globals, [id = ""]) => (await import("../glance.js")).showSavedStatus(id, globals),
  );

  const logs = program
    .command("logs")
    .description("what the agents said and did, and what commands printed")
    .argument("<id>")
    .option(...FOLLOW)
    .option("--step <step>", "only this step, such as turn-2")
    .option("--prompts", "include the prompts");
  examples(logs, "dogged logs last --follow", "dogged logs last --step turn-2 --prompts");
  handle<{ follow?: boolean; step?: string; prompts?: boolean }>(logs, async (invocation, [id = ""], flags) => {
    const { logPieces, jsonArrayPieces } = await import("../render/logs.js");
    const entries = invocation.dogged.logs({ id, ...flags }, { signal: stdoutClosed });
    for await (const piece of invocation.json ? jsonArrayPieces(entries) : logPieces(entries)) await write(piece);
    return 0;
  });

  const events = program
    .command("events")
    .description("the run's journal, as JSON Lines")
    .argument("<id>")
    .option(...FOLLOW);
  examples(events, "dogged events last | jq -r .type");
  handle<{ follow?: boolean }>(events, async ({ dogged }, [id = ""], { follow }) => {
    for await (const event of dogged.events({ id, follow }, { signal: stdoutClosed }))
      await write(`${JSON.stringify(event)}\n`);
    return 0;
  });

  const wait = program
    .command("wait")
    .description("wait until a run ends or needs a person, and exit as it would")
    .argument("<id>")
    .option("--timeout <duration>", "give up after this long, with exit code 124", duration);
  examples(wait, "dogged wait last && git commit -am 'Fix the tests'");
  handle<{ timeout?: string }>(wait, async (invocation, [text = ""], { timeout }) => {
    const { dogged, progress } = invocation;
    const { id } = await dogged.status({ id: text });
    const over = new AbortController();
    const [view] = await Promise.all([
      dogged.wait({ id, timeout }).finally(() => timeout && over.abort()),
      progress.follow(dogged, id, over.signal),
    ]);
    return invocation.showStop(view);
  });
}
