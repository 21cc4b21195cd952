/** The value at a path of keys, or `undefined`. */
export function at(value: unknown, ...path: readonly string[]): unknown {
  return path.reduce((inner, key) => (typeof inner === "object" && inner ? Reflect.get(inner, key) : undefined), value);
}

export function listAt(value: unknown, ...path: readonly string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** The text at a path, be it a string or a list of parts. */
export function textAt(value: unknown, ...path: readonly string[]): string {
  const found = at(value, ...path);
  if (typeof found === "string") return found;
  return listAt(found)
    .map((part) => at(part, "text"))
    .filter((text) => typeof text === "string")
    .join("\n");
}
