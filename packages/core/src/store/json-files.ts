// Small files that are not synced, as they can be done without or made again.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { ifPresent, tryParseJson } from "@dogged/system";
import type { z } from "zod";

/** A record that is torn, or still being written, counts as absent. */
export function readRecord<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const text = existsSync(path) ? ifPresent(() => readFileSync(path, "utf8")) : undefined;
  return text === undefined ? undefined : schema.safeParse(tryParseJson(text)).data;
}

/** A reader sees the old text or the new, never a part. */
export function replaceFile(path: string, text: string): void {
  const staged = `${path}.${randomUUID()}.tmp`;
  writeFileSync(staged, text, { mode: 0o600 });
  renameSync(staged, path);
}
