import type { z } from "zod";

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
const TRUTHS: ReadonlyMap<string, boolean> = new Map(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }),
);

function meaningOf(text: string, expected: string): number | boolean | undefined {
  if (expected === "boolean") return TRUTHS.get(text.toLowerCase());
  return (expected === "number" || expected === "int") && NUMBER.test(text) ? Number(text) : undefined;
}

/** `value` itself if the issue is about no text that spells what was expected; otherwise a copy. */
function mended(value: unknown, issue: z.core.$ZodIssue, path: readonly PropertyKey[] = issue.path): unknown {
  const [key, ...rest] = path;
  // A schema may have read a lone item as a list of one.
  if (key === 0 && !Array.isArray(value)) return mended(value, issue, rest);
  if (key !== undefined) {
    if (typeof value !== "object" || value === null) return value;
    const old: unknown = Reflect.get(value, key);
    const inner = mended(old, issue, rest);
    if (Object.is(inner, old)) return value;
    return Array.isArray(value) ? Object.assign([...value], { [key]: inner }) : { ...value, [key]: inner };
  }
  if (issue.code === "invalid_union") return mendedAll(value, issue.errors.flat());
  if (issue.code !== "invalid_type" || typeof value !== "string") return value;
  return meaningOf(value.trim(), issue.expected) ?? value;
}

function mendedAll(value: unknown, issues: readonly z.core.$ZodIssue[]): unknown {
  return issues.reduce((current, issue) => mended(current, issue), value);
}

/**
 * `schema.safeParse` for what a person wrote in a file: where the schema wants a number or a boolean, text that spells
 * one counts, as `"30"`, `"true"` and `no` do. Where the schema takes text, text stays.
 */
export function parseWritten<Value>(schema: z.ZodType<Value>, written: unknown): z.ZodSafeParseResult<Value> {
  const parsed = schema.safeParse(written);
  const meant = parsed.success ? written : mendedAll(written, parsed.error.issues);
  return Object.is(meant, written) ? parsed : parseWritten(schema, meant);
}
