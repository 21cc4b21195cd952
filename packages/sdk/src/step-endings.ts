import {
  type Host,
  isRunEvent,
  type JournalEvent,
  kindEventsOf,
  openPayloads,
  orDamage,
  type RunEventOf,
  runPaths,
  type StepSummary,
} from "@dogged/core";

type Timed<Type extends "step.started" | "step.finished"> = RunEventOf<Type> & { readonly at: number };

/** `unknown`: its input or its result cannot be read, and `damaged` says which and why. */
export type Summary = Omit<StepSummary, "status"> & {
  readonly status: StepSummary["status"] | "unknown";
  readonly damaged?: readonly { readonly name: string; readonly damaged: string }[];
};

/** An attempt that has ended. */
export interface Ending {
  readonly started: Timed<"step.started">;
  readonly finished: Timed<"step.finished">;
  /** It was given before, and its run has since said that it failed. */
  readonly isCorrection?: true;
  /** `undefined` for a correction that changes nothing. */
  summary(): Promise<Summary | undefined>;
}

async function summaryOf(host: Host, id: string, { started, finished }: Omit<Ending, "summary">): Promise<Summary> {
  const payloads = openPayloads(runPaths(host.project, id));
  const [input, result] = [
    await orDamage(payloads.load(started.input)),
    await orDamage(payloads.load(finished.result)),
  ];
  const damaged = Object.entries({ prompt: input, answer: result }).flatMap(([name, { damaged }]) =>
    damaged ? { name, damaged } : [],
  );
  const { value: type } = await orDamage((async () => host.registry.stepType(started.stepType))());
  const parsed = { input: type?.input.safeParse(input.value), result: type?.result.safeParse(result.value) };
  if (!parsed.input?.success || !parsed.result?.success) return { status: "unknown", damaged };
  return type?.summarize?.(parsed.result.data, parsed.input.data) ?? { status: "succeeded" };
}

/** Gives a function that takes each event of a run in order, and says which attempts it ends. */
export function endingReader(host: Host, run: { id: string; kind: string }): (event: JournalEvent) => Ending[] {
  const kind = host.registry.runKind(run.kind);
  const open = new Map<string, Timed<"step.started">>();
  const lastOfPart = new Map<string, Ending>();
  return (event) => {
    const corrections = kindEventsOf(event).flatMap((own): Ending[] => {
      const { part = "", ...why } = kind.failedPart?.(own) ?? {};
      const last = lastOfPart.get(part);
      if (!last) return [];
      const summary = async (): Promise<Summary | undefined> => {
        const own = await last.summary();
        return own?.status === "succeeded" ? { ...own, ...why, status: "failed" } : undefined;
      };
      return [{ ...last, isCorrection: true, summary }];
    });
    if (!isRunEvent(event) || (event.type !== "step.started" && event.type !== "step.finished")) return corrections;
    const key = `${event.attempt} ${event.step}`;
    if (event.type === "step.started") open.set(key, event);
    const started = open.get(key);
    if (event.type !== "step.finished" || !started) return [];
    open.delete(key);
    const ending = { started, finished: event, summary: () => summaryOf(host, run.id, { started, finished: event }) };
    if (started.label) lastOfPart.set(kind.partOf?.(event.step) ?? event.step.replace(/~.*/, ""), ending);
    return [ending];
  };
}
