import { z } from "zod";
import type { StepType } from "../contracts/step-type.js";

const letterSchema = z.object({ step: z.string(), attempts: z.number(), category: z.string(), message: z.string() });
export type DeadLetter = z.infer<typeof letterSchema>;

/** Puts on record that a step used up its attempts. Being a step itself, it is recorded once. */
export const deadLetterStep: StepType<DeadLetter, null> = {
  name: "dead-letter",
  input: letterSchema,
  result: z.null(),
  run: async () => null,
  summarize: (_result, { category, message }) => ({ status: "failed", category, message }),
};
