import {
  isRunEvent,
  orDamage,
  projectPaths,
  type ReportDetails,
  type ReportEntry,
  type Runtime,
  type RunView,
  readArtifacts,
  totalTokens,
} from "@dogged/core";
import { describeEvent } from "../describe.js";
import { type Ending, endingReader } from "../step-endings.js";

const NOTHING: ReportEntry = { status: "running", attempts: 0, timeMs: 0, tokens: 0, changed: [], artifacts: [] };

/** Steps without a label, or with a `~`, only serve others. */
const isShown = ({ step, label }: Ending["started"]): boolean => label !== undefined && !step.includes("~");

async function withEnding(entry: ReportEntry, ending: Ending, runs: string): Promise<ReportEntry> {
  const summary = await ending.summary();
  if (!summary) return entry;
  const { status, category, message, changed = [], texts = [], files = {}, damaged = [] } = summary;
  if (ending.isCorrection) return { ...entry, status, category, message };
  const { usage, at } = ending.finished;
  return {
    ...{ ...entry, status, category, message, changed },
    timeMs: entry.timeMs + at - ending.started.at,
    tokens: entry.tokens + (usage ? totalTokens(usage) : 0),
    cost: usage?.cost === undefined ? entry.cost : usage.cost + (entry.cost ?? 0),
    estimated: usage?.estimated ?? entry.estimated,
    artifacts: [...damaged, ...texts.filter(({ text }) => text), ...(await readArtifacts(files, runs))],
  };
}

/** For a run of any kind, from its journal. */
export async function reportSteps(runtime: Runtime, view: RunView): Promise<ReportDetails> {
  const { host } = runtime;
  const steps = new Map<string, ReportEntry>();
  const timeline: { at: string; text: string }[] = [];
  const endingsIn = endingReader(host, view);
  const read = async (): Promise<void> => {
    for await (const { event } of runtime.events(view.id)) {
      for (const text of describeEvent(host, view, event))
        timeline.push({ at: new Date(event.at).toISOString(), text });
      if (isRunEvent(event) && event.type === "step.started" && isShown(event)) {
        const entry = steps.get(event.step) ?? NOTHING;
        steps.set(event.step, { ...entry, kind: event.label, status: "running", attempts: entry.attempts + 1 });
      }
      for (const ending of endingsIn(event).filter(({ started }) => isShown(started))) {
        const { step } = ending.started;
        steps.set(step, await withEnding(steps.get(step) ?? NOTHING, ending, projectPaths(host.project).runs));
      }
    }
  };
  const { damaged } = await orDamage(read());
  return { steps: Object.fromEntries(steps), timeline, ...(damaged && { damaged: [damaged] }) };
}
