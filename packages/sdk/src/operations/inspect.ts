import { type JournalEvent, parseDuration, type RunView } from "@dogged/core";
import { waitThroughRecoveries } from "@dogged/dag";
import { z } from "zod";
import { limitSettingsSchema } from "../limits.js";
import { defineOperation, defineStream, runIdSchema } from "../operation.js";
import { withChild } from "./rerun.js";

export const list = defineOperation({
  name: "list",
  description: "The project's runs, newest first.",
  input: z.strictObject({}),
  async run(_input, { runtime }): Promise<RunView[]> {
    const { runs, unreadable } = await runtime.list();
    for (const { id, error } of unreadable) runtime.host.warn(`Run ${id} is left out. ${error.message} ${error.hint}`);
    return runs;
  },
});

export const status = defineOperation({
  name: "status",
  description: "Where a run stands, and what to do next.",
  input: z.strictObject({ id: runIdSchema }),
  run: async ({ id }, context) => withChild(context, await context.runtime.status(await context.runtime.resolve(id))),
});

export const wait = defineOperation({
  name: "wait",
  description: "Wait until a run ends or needs a person. After the timeout it gives the run as it stands.",
  input: z.strictObject({ id: runIdSchema, timeout: limitSettingsSchema.shape.maxTime }),
  async run({ id: text, timeout }, { runtime, signal }): Promise<RunView> {
    const id = await runtime.resolve(text);
    const over = new AbortController();
    const end = (): void => over.abort();
    if (timeout) runtime.host.clock.sleep(parseDuration(timeout) ?? 0, { signal: over.signal }).then(end, end);
    return waitThroughRecoveries(runtime, id, signal ? AbortSignal.any([signal, over.signal]) : over.signal).finally(
      end,
    );
  },
});

export const events = defineStream({
  name: "events",
  description: "A run's journal. Following ends when its runner stops.",
  input: z.strictObject({ id: runIdSchema, follow: z.boolean().optional(), after: z.number().int().min(0).optional() }),
  async *run({ id, follow, after = 0 }, { runtime, signal }): AsyncGenerator<JournalEvent & { seq: number }> {
    for await (const { seq, event } of runtime.events(await runtime.resolve(id), { follow, signal })) {
      if (seq > after) yield Object.assign({ seq, at: event.at }, event);
    }
  },
});
