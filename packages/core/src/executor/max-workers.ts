import { clip } from "@dogged/text";
import type { Environment } from "../contracts/driver.js";

export interface MaxWorkersSources {
  readonly env: Environment;
  /** The config's value, unchecked. */
  readonly configured?: unknown;
  readonly cores: number;
}

function countOf(value: unknown): number | undefined {
  const count = typeof value === "string" && /^\d+$/.test(value.trim()) ? Number(value) : value;
  return typeof count === "number" && Number.isSafeInteger(count) && count > 0 ? count : undefined;
}

/** `DOGGED_MAX_WORKERS`, else the config, else max(2, cores − 2). An invalid value is passed over with a warning. */
export function resolveMaxWorkers({ env, configured, cores }: MaxWorkersSources): {
  maxWorkers: number;
  warning?: string;
} {
  const sources = [
    { name: "DOGGED_MAX_WORKERS", value: env.DOGGED_MAX_WORKERS || undefined },
    { name: "maxWorkers in the config", value: configured ?? undefined },
  ].filter(({ value }) => value !== undefined);
  const maxWorkers = sources.map(({ value }) => countOf(value)).find(Boolean) ?? Math.max(2, cores - 2);
  const problems = sources
    .filter(({ value }) => countOf(value) === undefined)
    .map(({ name, value }) => {
      const shown = clip(typeof value === "number" ? String(value) : JSON.stringify(value), 40);
      return `${name} must be a whole number above 0, not ${shown}.`;
    });
  return problems.length === 0 ? { maxWorkers } : { maxWorkers, warning: `${problems.join(" ")} Using ${maxWorkers}.` };
}
