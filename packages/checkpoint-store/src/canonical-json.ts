import { createHash } from "node:crypto";
import { DoggedError } from "@dogged/errors";

const MAX_DEPTH = 1000;

function notJson(path: readonly (string | number)[], what: string): DoggedError {
  const where = path.length === 0 ? "The value" : `The value at ${JSON.stringify(path.slice(0, 20).join("."))}`;
  return new DoggedError("not-json", `${where} is ${what}, which JSON cannot hold.`, {
    hint: "Use plain objects, arrays, strings, finite numbers, booleans and null.",
  });
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === "object" && value !== null && "toJSON" in value && typeof value.toJSON === "function";
}

function write(given: unknown, path: (string | number)[], ancestors: Set<object>): string {
  const value = hasToJson(given) ? given.toJSON() : given;
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (typeof value !== "object") {
    throw notJson(path, typeof value === "number" || value === undefined ? String(value) : `a ${typeof value}`);
  }
  if (ancestors.has(value)) throw notJson(path, "a circular reference");
  if (path.length >= MAX_DEPTH) throw notJson(path, `nested more than ${MAX_DEPTH} deep`);
  const child = (key: string | number, item: unknown): string => {
    path.push(key);
    const text = write(item, path, ancestors);
    path.pop();
    return text;
  };
  const parts: string[] = [];
  ancestors.add(value);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) parts.push(child(index, value[index]));
  } else {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    if (kind !== "Object") throw notJson(path, `of type ${kind}`);
    for (const key of Object.keys(value).sort()) {
      const item = (value as Record<string, unknown>)[key];
      if (item !== undefined) parts.push(`${JSON.stringify(key)}:${child(key, item)}`);
    }
  }
  ancestors.delete(value);
  return Array.isArray(value) ? `[${parts.join(",")}]` : `{${parts.join(",")}}`;
}

/**
 * One text for each JSON value: no spaces, and keys sorted by UTF-16 code unit. Properties that are `undefined` are left
 * out and `toJSON` is used. What `JSON.stringify` would blur (`NaN`, a `Map`, a function) is refused with `not-json`.
 */
export function canonicalJson(value: unknown): string {
  return write(value, [], new Set());
}

/** The SHA-256 of `canonicalJson(value)`, in hex. */
export function hashJson(value: unknown): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}
