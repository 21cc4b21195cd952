import { appendFileSync, readFileSync } from "node:fs";
import { messageOf } from "@dogged/errors";
import { ifPresent } from "./failures.js";

/** `undefined` for text that is not JSON, such as a line that a kill cut short. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Like `JSON.stringify`, but for a value that has no JSON text it throws what `refuse` makes. */
export function stringifyOr(value: unknown, refuse: (problem: string, cause?: unknown) => Error): string {
  let json: string | undefined;
  try {
    json = JSON.stringify(value);
  } catch (error) {
    throw refuse(messageOf(error), error);
  }
  if (json === undefined) throw refuse(`JSON cannot hold a value of type ${typeof value}`);
  return json;
}

/** `file` is a path or a descriptor. The leading line break keeps a torn line from swallowing this one. */
export function appendJsonLine(
  file: string | number,
  value: unknown,
  { flush = false }: { flush?: boolean } = {},
): void {
  appendFileSync(file, `\n${JSON.stringify(value)}\n`, { mode: 0o600, flush });
}

/** The values that `appendJsonLine` wrote whole; none if there is no file. */
export function readJsonLines(path: string): unknown[] {
  const lines = ifPresent(() => readFileSync(path, "utf8"))?.split("\n") ?? [];
  return lines
    .filter(Boolean)
    .map(tryParseJson)
    .filter((value) => value !== undefined);
}
