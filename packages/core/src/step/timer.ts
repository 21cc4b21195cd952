import { z } from "zod";
import type { StepType } from "../contracts/step-type.js";

/** Waits until a stored time, so a crash does not restart the wait. `elapsed` is false if it was ended early. */
export const timerStep: StepType<{ until: number }, { elapsed: boolean }> = {
  name: "timer",
  input: z.object({ until: z.number() }),
  result: z.object({ elapsed: z.boolean() }),
  run: async ({ until }, attempt) => ({ elapsed: await attempt.sleepUntil(until) }),
};
