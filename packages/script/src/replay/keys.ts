import { createHash } from "node:crypto";
import type { EventOf } from "../run/events.js";

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 24);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The hash of a JSON value, whatever the order of its keys. */
export function hashOf(value: unknown): string {
  return digest(JSON.stringify(value, sortKeys));
}

/** A field that is `undefined` counts as absent, so that a new option leaves the keys of recorded calls alone. */
export function identify(kind: string, fields: object): Pick<EventOf<"script.called">, "key" | "fields"> {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  const hashes = given.map(([name, value]) => [name, hashOf(value)] as const);
  return {
    key: hashOf([kind, Object.fromEntries(hashes)]),
    // A short hash of each field, to say later which one changed.
    fields: Object.fromEntries(hashes.map(([name, hash]) => [name, hash.slice(0, 8)])),
  };
}
