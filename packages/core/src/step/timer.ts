import { z } from "zod";
import type { StepType } from "../contracts/step-type.js";

/** Waits until a stored time, so a crash does not restart the wait. `elapsed` is false if it was ended early. */
export const timerStep: StepType<{ until: number; atMostMs?: number | undefined }, { elapsed: boolean }> = {
  name: "timer",
  input: z.object({ until: z.number(), atMostMs: z.number().optional() }),
  result: z.object({ elapsed: z.boolean() }),
  run: async ({ until, atMostMs }, attempt) => ({ elapsed: await attempt.sleepUntil(until, { atMostMs }) }),
};
