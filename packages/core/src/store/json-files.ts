// Small files that are not synced, as they can be done without or made again.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { z } from "zod";

export const processSchema = z.object({ host: z.string(), boot: z.string(), pid: z.number(), start: z.string() });

export type Parsed = { readonly value: unknown } | { readonly syntaxError: string };

export function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    if (error instanceof SyntaxError) return { syntaxError: error.message };
    throw error;
  }
}

/** A record that is torn, or still being written, counts as absent. */
export function parseRecord<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  const parsed = parseJson(text);
  return "value" in parsed ? schema.safeParse(parsed.value).data : undefined;
}

export function readRecord<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return existsSync(path) ? parseRecord(readFileSync(path, "utf8"), schema) : undefined;
}

/** A reader sees the old text or the new, never a part. */
export function replaceFile(path: string, text: string): void {
  const staged = `${path}.${randomUUID()}.tmp`;
  writeFileSync(staged, text, { mode: 0o600 });
  renameSync(staged, path);
}
