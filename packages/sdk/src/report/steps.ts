import {
  isRunEvent,
  openPayloads,
  projectPaths,
  type RunEventOf,
  type Runtime,
  type RunView,
  runPaths,
  totalTokens,
} from "@dogged/core";
import { z } from "zod";
import { describeEvent } from "../describe.js";
import { type Artifact, orDamage, type ReportEntry, type RunReport, readArtifacts } from "./report.js";

const text = z.string().optional().catch(undefined);
const endingSchema = z.object({
  outcome: text,
  exitCode: z.number().nullable().optional().catch(undefined),
  stdout: text,
  stderr: text,
  command: text,
});
type Ending = z.infer<typeof endingSchema>;

/** What the steps of goals and scripts have in their results, as far as a report shows it. */
const resultSchema = endingSchema
  .extend({
    result: endingSchema.optional().catch(undefined),
    checks: z.array(endingSchema).optional().catch(undefined),
    answer: text,
    failure: text,
    files: z.unknown().optional(),
    footprint: z
      .object({ changes: z.array(z.object({ path: z.string() })) })
      .optional()
      .catch(undefined),
  })
  .catch({});

function failureOf({ outcome, exitCode }: Ending): string | undefined {
  if (outcome === "exited") return exitCode === 0 ? undefined : "command-failed";
  return outcome === "ok" ? undefined : outcome;
}

type Started = RunEventOf<"step.started"> & { readonly at: number };
type Finished = RunEventOf<"step.finished"> & { readonly at: number };

async function entryOf(
  started: Started,
  finished: Finished,
  run: { runtime: Runtime; id: string },
  earlier?: ReportEntry,
): Promise<ReportEntry> {
  const payloads = openPayloads(runPaths(run.runtime.host.project, run.id));
  const [input, loaded] = [
    await orDamage(payloads.load(started.input)),
    await orDamage(payloads.load(finished.result)),
  ];
  const { result, checks = [], answer, failure, files, footprint, ...own } = resultSchema.parse(loaded.value);
  const category = [result ?? own, ...checks].map(failureOf).find(Boolean);
  const prompt = text.parse(Object(input.value).prompt);
  const inline: Artifact[] = [
    { name: "prompt", text: prompt, damaged: input.damaged },
    { name: "answer", text: answer, damaged: loaded.damaged },
    ...checks.map(({ command, stdout, stderr }) => ({
      name: `check ${command}`,
      text: [stdout, stderr].filter(Boolean).join("\n"),
    })),
  ];
  const { usage } = finished;
  return {
    status: loaded.damaged ? "unknown" : category ? "failed" : "succeeded",
    ...{ kind: started.label ?? started.stepType, category, message: failure, attempts: (earlier?.attempts ?? 0) + 1 },
    timeMs: (earlier?.timeMs ?? 0) + finished.at - started.at,
    tokens: (earlier?.tokens ?? 0) + (usage ? totalTokens(usage) : 0),
    cost: usage?.cost === undefined ? earlier?.cost : usage.cost + (earlier?.cost ?? 0),
    changed: footprint?.changes.map(({ path }) => path) ?? [],
    artifacts: [
      ...inline.filter(({ text, damaged }) => text || damaged),
      ...(await readArtifacts(files, projectPaths(run.runtime.host.project).runs)),
    ],
  };
}

/** For a run of any kind, from its journal. Steps without a label only serve others, and are left out. */
export async function reportSteps(
  runtime: Runtime,
  view: RunView,
): Promise<Pick<RunReport, "steps" | "timeline" | "damaged">> {
  const steps = new Map<string, ReportEntry>();
  const open = new Map<string, Started>();
  const timeline: { at: string; text: string }[] = [];
  const read = async (): Promise<void> => {
    for await (const { event } of runtime.events(view.id)) {
      const { at } = event;
      for (const text of describeEvent(runtime.host, view, event))
        timeline.push({ at: new Date(at).toISOString(), text });
      if (!isRunEvent(event)) continue;
      if (event.type === "step.started" && event.label && !event.step.includes("~")) open.set(event.step, event);
      const started = event.type === "step.finished" ? open.get(event.step) : undefined;
      if (event.type !== "step.finished" || !started) continue;
      open.delete(event.step);
      steps.set(event.step, await entryOf(started, event, { runtime, id: view.id }, steps.get(event.step)));
    }
  };
  const { damaged } = await orDamage(read());
  for (const { step, label: kind } of open.values()) {
    const earlier = steps.get(step) ?? { attempts: 0, timeMs: 0, tokens: 0, changed: [], artifacts: [] };
    steps.set(step, { ...earlier, kind, status: "running", attempts: earlier.attempts + 1 });
  }
  return { steps: Object.fromEntries(steps), timeline, ...(damaged && { damaged: [damaged] }) };
}
