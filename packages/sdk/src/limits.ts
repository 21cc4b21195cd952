import { type Limits, limitsSchema, parseDuration } from "@dogged/core";
import { z } from "zod";

const duration = z
  .string({ error: 'expected a duration such as "90s", "5m" or "2h"' })
  .refine((text) => (parseDuration(text) ?? 0) >= 1, 'expected a duration such as "90s", "5m" or "2h"')
  .optional();

/** Limits as people write them, in flags, tool calls and the config. */
export const limitSettingsSchema = limitsSchema
  .pick({
    maxTurns: true,
    maxRejections: true,
    maxNoProgress: true,
    maxFailures: true,
    maxCalls: true,
    maxTokens: true,
    maxCost: true,
  })
  .extend({
    maxTime: duration,
    turnTimeout: duration,
    checkTimeout: duration,
    idleTimeout: duration,
    toolTimeout: duration,
  });
export type LimitSettings = z.infer<typeof limitSettingsSchema>;

export function toLimits(settings: LimitSettings = {}): Limits {
  const entries = Object.entries(settings).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return [typeof value === "string" ? [`${name}Ms`, Math.round(parseDuration(value) ?? 0)] : [name, value]];
  });
  return limitsSchema.parse(Object.fromEntries(entries));
}
