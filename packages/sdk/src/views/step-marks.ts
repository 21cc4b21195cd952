import { isRunEvent, type JournalEvent, type Payloads, type Usage } from "@dogged/core";
import { z } from "zod";
import { orDamage } from "../report/report.js";

/** The start or the end of one attempt of a step: a journal event without its payload. */
export type StepMark = {
  readonly seq: number;
  readonly at: number;
  readonly step: string;
  readonly attempt: number;
} & (
  | { readonly type: "started"; readonly label?: string | undefined }
  | {
      readonly type: "finished";
      readonly status: "succeeded" | "failed" | "cancelled" | "unknown";
      readonly usage?: Usage | undefined;
    }
);

const endingSchema = z.object({ outcome: z.string().optional(), exitCode: z.number().nullable().optional() }).catch({});
const resultSchema = z
  .object({ result: endingSchema.optional(), checks: z.array(endingSchema).optional().catch(undefined) })
  .catch({});

function statusOf(value: unknown): "succeeded" | "failed" | "cancelled" {
  const { result = endingSchema.parse(value), checks = [] } = resultSchema.parse(value);
  const bad = [result, ...checks].find(({ outcome = "ok", exitCode }) =>
    outcome === "exited" ? exitCode !== 0 : outcome !== "ok",
  );
  if (!bad) return "succeeded";
  return bad.outcome === "aborted" || bad.outcome === "cancelled" ? "cancelled" : "failed";
}

export async function markOf(seq: number, event: JournalEvent, payloads: Payloads): Promise<StepMark | undefined> {
  const { at } = event;
  if (!isRunEvent(event) || (event.type !== "step.started" && event.type !== "step.finished")) return undefined;
  const { step, attempt } = event;
  if (event.type === "step.started") return { type: "started", seq, at, step, attempt, label: event.label };
  const { value, damaged } = await orDamage(payloads.load(event.result));
  return {
    type: "finished",
    seq,
    at,
    step,
    attempt,
    status: damaged ? "unknown" : statusOf(value),
    usage: event.usage,
  };
}
