import {
  defineOperation,
  durationSchema,
  type JournalEvent,
  parseDuration,
  type RunReport,
  type RunView,
  runIdSchema,
} from "@dogged/core";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { handlingFor, handlingOf } from "../overrides.js";
import { reportChange } from "../report/change.js";
import { reportMarkdown } from "../report/markdown.js";
import { currentView } from "../views/current.js";
import { measuredRuns, runsOfAllProjects } from "../views/runs.js";

const group = "Look at runs";
const input = z.strictObject({ id: runIdSchema });
/** A chat has tools of its own for these, which know its runs and spare its context. */
const callers = ["person", "step"] as const;

export const followField = z.boolean().optional().describe("Go on until the run ends or needs a person");

export const list = defineOperation({
  name: "list",
  description: "The project's runs, newest first.",
  input: z.strictObject({ all: z.boolean().optional().describe("The runs of all your projects") }),
  callers,
  command: { group, examples: ["list --all", "list --json | jq -r '.[].id'"] },
  async run({ all }, context: SessionContext): Promise<RunView[]> {
    if (all) return runsOfAllProjects(context);
    const { runs, unreadable } = await measuredRuns(context);
    const { warn } = context.runtime.host;
    for (const { id, error } of unreadable) warn(`Run ${id} is left out. ${error.message} ${error.hint}`);
    return runs;
  },
});

export const status = defineOperation({
  name: "status",
  description: "Where a run stands, and what to do next.",
  toolNote: "To wait for it, use dogged_wait.",
  ...{ input, runField: "id", readOnly: true, command: { group, examples: ["status last"] } },
  run: async ({ id }, context: SessionContext) => currentView(context, await context.runtime.status(id)),
});

export const wait = defineOperation({
  name: "wait",
  description: "Wait until a run ends or needs a person. The command exits as the run would.",
  input: input.extend({ timeout: durationSchema.describe("Give up after this long, with exit code 124") }),
  runField: "id",
  callers,
  fields: { timeout: { flag: "--timeout <duration>" } },
  command: { group, examples: ["wait last && git commit -am 'Fix the tests'"] },
  async run({ id, timeout }, context: SessionContext): Promise<RunView> {
    const { runtime, signal } = context;
    const handling = await handlingOf(context, id);
    const over = new AbortController();
    const end = (): void => over.abort();
    if (timeout) runtime.host.clock.sleep(parseDuration(timeout) ?? 0, { signal: over.signal }).then(end, end);
    return handling.wait(runtime, id, signal ? AbortSignal.any([signal, over.signal]) : over.signal).finally(end);
  },
});

export const events = defineOperation({
  name: "events",
  description: "The run's journal, as JSON Lines.",
  input: input.extend({
    follow: followField,
    after: z.number().int().min(0).optional().describe("Only the events after this `seq`"),
  }),
  runField: "id",
  fields: { follow: { flag: "-f, --follow" } },
  command: { group, examples: ["events last | jq -r .type"] },
  async *stream({ id, follow, after = 0 }, { runtime, signal }): AsyncGenerator<JournalEvent & { seq: number }> {
    for await (const { seq, event } of runtime.events(id, { follow, signal })) {
      if (seq > after) yield Object.assign({ seq, at: event.at }, event);
    }
  },
});

export const report = defineOperation({
  name: "report",
  description:
    "Print a run's verdict, concerns and change as Markdown. Then each step has its outcome, cost, prompt and answer.",
  ...{ input, runField: "id", callers, command: { group, examples: ["report last > report.md"] } },
  async run({ id }, context: SessionContext): Promise<RunReport> {
    const view = await currentView(context, await context.runtime.status(id));
    const details = await handlingFor(context, view.kind).report(context.runtime, view);
    const { change, damaged } = await reportChange(context, id);
    return { ...view, change, ...details, ...(damaged && { damaged: [...(details.damaged ?? []), damaged] }) };
  },
  render: reportMarkdown,
});
