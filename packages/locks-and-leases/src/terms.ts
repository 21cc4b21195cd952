import { invalidArgument } from "./errors.js";
import type { AcquireOptions, Holder, LeaseOptions } from "./types.js";

/** `LeaseOptions`, checked and with their defaults. */
export interface Terms {
  readonly meta: unknown;
  readonly heartbeatMs: number;
  readonly ttlMs: number;
  readonly durable: boolean;
  mayReplace(holder: Holder): boolean | Promise<boolean>;
}

const HEARTBEAT_MS = 15_000;
const BEATS_PER_TTL = 4;
const WAIT_MS = 10_000;

function checkDuration(name: string, value: number | undefined): void {
  if (value !== undefined && !(Number.isFinite(value) && value > 0)) {
    throw invalidArgument(name, "a positive number of milliseconds", value);
  }
}

function copyOf(meta: unknown): unknown {
  try {
    return meta === undefined ? undefined : JSON.parse(JSON.stringify(meta));
  } catch (error) {
    throw invalidArgument("meta", "a JSON value", meta, error);
  }
}

function ruleOf({ replace = "expired" }: LeaseOptions): Terms["mayReplace"] {
  if (typeof replace === "function") return replace;
  if (replace === "expired") return (holder) => holder.state !== "live";
  if (replace === "dead") return (holder) => holder.state === "dead";
  throw invalidArgument("replace", '"expired", "dead" or a function', replace);
}

export function termsOf(options: LeaseOptions): Terms {
  checkDuration("heartbeatMs", options.heartbeatMs);
  checkDuration("ttlMs", options.ttlMs);
  const ttlMs = options.ttlMs ?? BEATS_PER_TTL * Math.max(HEARTBEAT_MS, options.heartbeatMs ?? 0);
  const heartbeatMs = options.heartbeatMs ?? Math.min(HEARTBEAT_MS, ttlMs / BEATS_PER_TTL);
  if (heartbeatMs >= ttlMs) throw invalidArgument("heartbeatMs", `a number below ttlMs (${ttlMs})`, heartbeatMs);
  const durable = options.durable ?? true;
  return { meta: copyOf(options.meta), heartbeatMs, ttlMs, durable, mayReplace: ruleOf(options) };
}

export function waitOf({ waitMs = WAIT_MS }: AcquireOptions): number {
  if (typeof waitMs === "number" && waitMs >= 0) return waitMs;
  throw invalidArgument("waitMs", "0 or more milliseconds", waitMs);
}

export function checkText(name: string, value: string): void {
  if (typeof value !== "string" || value === "") throw invalidArgument(name, "a non-empty string", value);
}
