import { DoggedError } from "@dogged/errors";
import type { z } from "zod";

/** Parses what a user or a program gave, and throws `invalid-input` naming each problem. */
export function parseInput<Value>(schema: z.ZodType<Value>, given: unknown, hint: string): Value {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new DoggedError("invalid-input", `${problems.join("; ")}.`, { hint, cause: parsed.error });
}
