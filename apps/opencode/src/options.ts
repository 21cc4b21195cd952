import { parseDuration, parseInput } from "@dogged/core";
import { z } from "zod";

const text = z.string().trim().min(1);

function duration(fallback: string): z.ZodType<number> {
  const expected = 'expected a duration such as "500ms", "30s" or "5m"';
  return z
    .string({ error: expected })
    .default(fallback)
    .transform((given) => parseDuration(given) ?? 0)
    .refine((ms) => ms > 0, expected);
}

const optionsSchema = z.strictObject({
  defaultAgent: text.optional(),
  defaultChecks: z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(text).optional()),
  settleTime: duration("1s"),
  reconcileEvery: duration("30s"),
  permissionTimeout: duration("5m"),
  node: text.optional(),
  /** Opens the status view. `none` binds no key. */
  key: text.default("<leader>d"),
});

/** Durations are in milliseconds. */
export type Options = z.output<typeof optionsSchema>;

/** Whatever else is wrong with the options: opening the view says what. */
export function keyOf(given: unknown): string {
  return (z.object({ key: optionsSchema.shape.key }).safeParse(given).data ?? parseOptions({})).key;
}

export function parseOptions(given: unknown): Options {
  const known = Object.keys(optionsSchema.shape).join(", ");
  return parseInput(optionsSchema, given ?? {}, `Correct the Dogged plugin's options in opencode.json: ${known}.`);
}
