import { createHash } from "node:crypto";
import { isRunEvent, type JournalEvent, type RunState } from "@dogged/core/plugin";

/** A finished span. Its ids come from the journal, so every runner of a run arrives at the same ones. */
export interface SpanFacts {
  readonly name: string;
  readonly traceId: string;
  readonly spanId: string;
  readonly parentId: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly failed: boolean;
  readonly attributes: Record<string, string | number | undefined>;
}

/** A run from its start or a resume until it stops. A crash does not end one. */
interface Stretch extends Pick<SpanFacts, "traceId" | "spanId" | "parentId" | "start"> {
  readonly steps: Map<string, { stepType: string; startedAt: number }>;
}

const idOf = (length: number, ...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, length);

const keyOf = ({ step, attempt }: { step: string; attempt: number }): string => `${step}#${attempt}`;

/** Turns a journal's events into spans. It remembers only runs and steps that are open. */
export function spanReader(): (event: JournalEvent, run: Readonly<RunState>) => SpanFacts | undefined {
  const stretches = new Map<string, Stretch>();
  const nameOf = (id: string | undefined, { root }: RunState): string => `${root}\0${id}`;

  function stretchOf(event: JournalEvent, run: RunState): Stretch {
    const parent =
      run.parent === undefined ? undefined : [...stretches].find(([name]) => name.endsWith(`\0${run.parent}`))?.[1];
    // The state may be ahead of the event, by this stretch's own stop.
    const number = run.stops - Number(run.outcome !== undefined);
    return {
      traceId: parent?.traceId ?? idOf(32, run.root, run.id, run.createdAt),
      spanId: idOf(16, run.id, run.createdAt, number),
      parentId: parent?.spanId,
      start: number === 0 ? run.createdAt : event.at,
      steps: new Map(Object.values(run.open).map((step) => [keyOf(step), step])),
    };
  }

  return (event, run) => {
    if (!isRunEvent(event) || event.type.startsWith("command.")) return undefined;
    const stretch = stretches.get(nameOf(run.id, run)) ?? stretchOf(event, run);
    stretches.set(nameOf(run.id, run), stretch);
    const { steps, ...span } = stretch;
    const own = { "dogged.run.id": run.id, "dogged.run.kind": run.kind };
    if (event.type === "step.started") steps.set(keyOf(event), { stepType: event.stepType, startedAt: event.at });
    if (event.type === "step.finished") {
      const { stepType, startedAt = event.at } = steps.get(keyOf(event)) ?? {};
      steps.delete(keyOf(event));
      const { attempt, usage } = event;
      const attributes = {
        ...own,
        "dogged.step.type": stepType,
        "dogged.step.attempt": attempt,
        "gen_ai.usage.input_tokens": usage && usage.input + usage.cacheRead + usage.cacheWrite,
        "gen_ai.usage.output_tokens": usage?.output,
        "dogged.cost": usage?.cost,
        "dogged.cost.source": usage?.estimated ? "estimate" : undefined,
      };
      const ids = {
        traceId: span.traceId,
        spanId: idOf(16, run.id, run.createdAt, keyOf(event)),
        parentId: span.spanId,
      };
      return { name: event.step, ...ids, start: startedAt, end: event.at, failed: false, attributes };
    }
    if (event.type !== "run.stopped") return undefined;
    stretches.delete(nameOf(run.id, run));
    const attributes = {
      ...own,
      "dogged.run.status": event.status,
      "dogged.run.reason": event.reason,
      "dogged.run.calls": run.calls,
    };
    return { ...span, name: `${run.kind} ${run.id}`, end: event.at, failed: event.status === "failed", attributes };
  };
}
