import { statSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "@dogged/errors";
import { z } from "zod";
import { callOfStep, type ScriptRun, type WriteSpan } from "../run/state.js";

/** File times come from a clock that runs up to this far behind. */
const TICK_MS = 10;

const timedSchema = z.object({ result: z.object({ endedAt: z.number() }) });

/** When a file was last touched. For one that is gone, when its folder was. */
function touchedAt(path: string): number {
  try {
    return statSync(path).ctimeMs;
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "ELOOP")) throw error;
    return touchedAt(dirname(path));
  }
}

/** A process may have ended long before its result was collected, and an edit in between is not its work. */
async function endOf(run: ScriptRun, span: WriteSpan, resumedAt: number): Promise<number> {
  const { step, attempt, stepType, from, to = Infinity } = span;
  const open = run.state.open[`${step}#${attempt}`];
  if (open && (from >= resumedAt || open.calls.length === 0)) return to;
  const result = await run.step({ step, attempt }, run.host.registry.stepType(stepType), undefined);
  return timedSchema.safeParse(result).data?.result.endedAt ?? to;
}

/** The run's writing calls that were at work when the file last changed. With none, someone else changed it. */
export async function writersOf(run: ScriptRun, path: string, resumedAt: number): Promise<string[]> {
  const at = Math.floor(touchedAt(path));
  const calls: string[] = [];
  for (const span of Object.values(run.state.data.spans)) {
    const mayCover = at >= span.from - TICK_MS && at <= (span.to ?? Infinity);
    if (mayCover && at <= (await endOf(run, span, resumedAt))) calls.push(callOfStep(span.step));
  }
  return calls;
}
