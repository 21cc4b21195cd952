import { defineOperation, isActive, runIds, topRunId } from "@dogged/core";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { journalStamp, ticks } from "./polling.js";
import { type RunSummary, readSummary, type UnreadableRun } from "./summary.js";

export interface RunsChange {
  /** Present on the first change, which lists every run: the project's folder. */
  readonly root?: string | undefined;
  readonly changed: readonly (RunSummary | UnreadableRun)[];
  readonly removed: readonly string[];
}

const POLL_MS = 500;

export const watchRuns = defineOperation({
  name: "watchRuns",
  description: "Every run in brief, and then each one that changes, until the call is aborted.",
  input: z.strictObject({}),
  command: false,
  async *stream(_input, context: SessionContext): AsyncGenerator<RunsChange> {
    const { project } = context.runtime.host;
    const known = new Map<string, { stamp: string; shown: string; active: boolean }>();
    let root: string | undefined = project.root;
    for await (const _ of ticks(POLL_MS, context.signal)) {
      const changed: (RunSummary | UnreadableRun)[] = [];
      const gone = new Set(known.keys());
      for (const id of (await runIds(project)).filter((id) => topRunId(id) === id)) {
        const [stamp, before] = [journalStamp(project, id), known.get(id)];
        // A runner can die without a trace in the journal.
        if (before?.stamp !== stamp || before.active) {
          const run = await readSummary(context, id);
          if (!run) continue;
          const shown = JSON.stringify(run);
          if (shown !== before?.shown) changed.push(run);
          known.set(id, { stamp, shown, active: "status" in run && isActive(run.status) });
        }
        gone.delete(id);
      }
      for (const id of gone) known.delete(id);
      if (root !== undefined || changed.length + gone.size > 0) yield { root, changed, removed: [...gone] };
      root = undefined;
    }
  },
});
