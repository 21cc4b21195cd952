import { clip, parseWritten, suggest } from "@dogged/core";
import { DoggedError, installed, messageOf } from "@dogged/errors";
import { z } from "zod";
import type { Permission } from "./granted-access.js";
import { roleSchema } from "./role.js";

const word = z.string().trim().min(1);
const names = z.union([z.array(word), word.transform((list) => list.split(",").map((name) => name.trim()))]);
// A pattern in brackets may hold commas, spaces and brackets. Cut from its tool, it would leave that unlimited.
const splitTools = (list: string): string[] =>
  list.match(/all tools|[^\s,()]+(?: ?\((?:[^()]|\([^()]*\))*\)?)?/gi) ?? [];
const toolNames = z.union([z.array(word), z.string().transform(splitTools)]);
const permission: z.ZodType<Permission> = z.lazy(() =>
  z.union([z.enum(["allow", "ask", "deny"]), z.boolean(), z.record(z.string(), permission)]),
);

/** `expected` and `example` are for the error about a wrong value. */
const OWN = {
  name: word.meta({ expected: "text", example: "reviewer" }),
  description: word.meta({ expected: "text", example: "Reviews database migrations" }),
  access: roleSchema.shape.access.meta({ expected: "write, read-only or none", example: "read-only" }),
  agent: word.meta({ expected: "an agent's name", example: "codex" }),
  model: word.meta({ expected: "a model's name", example: '"provider/model"' }),
  skills: names.meta({ expected: "a list of names or paths", example: "[testing, ./docs/style]" }),
  maxTurns: z.int().positive().meta({ expected: "a whole number above 0", example: "30" }),
};
const FIELDS = {
  ...OWN,
  tools: z
    .union([toolNames, z.record(z.string(), z.boolean())])
    .meta({ expected: "a list of tools, or true or false for each", example: "Read, Grep" }),
  disallowedTools: toolNames.meta({ expected: "a list of tools", example: "Write, Edit" }),
  permission: permission.meta({ expected: "allow, ask or deny for each tool", example: "{ edit: deny }" }),
  permissionMode: word.meta({ expected: "a mode's name", example: "plan" }),
  hooks: z.record(z.string(), z.unknown()).meta({ expected: "hooks by event", example: "{ Stop: [] }" }),
  readonly: z.boolean().meta({ expected: "true or false", example: "true" }),
  disable: z.boolean().meta({ expected: "true or false", example: "true" }),
};
const settingsSchema = z.object(FIELDS).partial();
export type Settings = z.infer<typeof settingsSchema>;

/** Other programs' keys that say how an agent is shown, started or sampled. */
const PASSED_OVER = ["color", "mode", "hidden", "temperature", "top_p", "effort", "background", "memory"];
const SYNONYMS = {
  ...{ steps: "maxTurns", maxSteps: "maxTurns", allowedTools: "tools", permissions: "permission", disabled: "disable" },
  ...{ deniedTools: "disallowedTools", disabledTools: "disallowedTools", blockedTools: "disallowedTools" },
  excludeTools: "disallowedTools",
};
/** To pass over a misspelling of one of these would widen the role's access. */
const LIMITING = ["access", "tools", "disallowedTools", "permission", "permissionMode", "readonly"];

const fold = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");
const KEYS: ReadonlyMap<string, string> = new Map([
  ...[...Object.keys(FIELDS), ...PASSED_OVER].map((key) => [fold(key), key] as const),
  ...Object.entries(SYNONYMS).map(([synonym, key]) => [fold(synonym), key] as const),
]);

/** The setting that a key stands for, if it is one that can take something from a role. */
export function limitNamed(written: string): keyof Settings | undefined {
  const key = KEYS.get(fold(written)) ?? "";
  return [...LIMITING, "hooks", "disable"].includes(key) ? (key as keyof Settings) : undefined;
}

/** Whether the value of a key that has no effect was meant to limit the role, as `sandbox_mode: read-only` is. */
function holdsLimit(value: unknown): boolean {
  if (typeof value === "string") return fold(value) === "readonly";
  return Object.keys(Object(value)).some((key) => LIMITING.includes(limitNamed(key) ?? ""));
}

export function invalidRole(file: string, problem: string, hint: string, cause?: unknown): DoggedError {
  return new DoggedError("invalid-role", `${file}: ${problem}`, { hint, cause });
}

/**
 * Claude Code takes a description as it stands, with its colons and further lines, and `*` for all tools. This quotes
 * them, and keeps each line's number.
 */
function quoted(frontMatter: string): string {
  const lines = frontMatter.replace(/^(tools:[ \t]*)\*[ \t]*$/m, '$1"*"').split("\n");
  const start = lines.findIndex((line) => line.startsWith("description:"));
  if (start < 0) return lines.join("\n");
  const isSetting = (line: string): boolean => {
    const key = /^["']?([\w-]+)["']? *:/.exec(line)?.[1];
    return key !== undefined && (KEYS.has(fold(key)) || suggest(key, LIMITING) !== undefined);
  };
  // An indented setting is a mistake to report, and no part of the description.
  const next = lines.findIndex((line, at) => at > start && isSetting(line.trimStart()));
  const taken = lines.slice(start, next < 0 ? undefined : next);
  const text = taken.join("\n").slice("description:".length);
  lines.splice(start, taken.length, `description: ${JSON.stringify(text)}${"\n".repeat(taken.length - 1)}`);
  return lines.join("\n");
}

async function parseYaml(file: string, frontMatter: string): Promise<object> {
  const { parse, parseDocument } = await installed(import("yaml"));
  let data: unknown;
  try {
    const isValid = parseDocument(frontMatter).errors.length === 0;
    data = parse(isValid ? frontMatter : quoted(frontMatter), { logLevel: "error", merge: true }) ?? {};
  } catch (cause) {
    const problem = `its front matter is not valid YAML. ${messageOf(cause).split(/:?\n/, 1)[0]}.`;
    throw invalidRole(file, problem, "Indent with spaces, and quote a value that holds a colon.", cause);
  }
  if (typeof data === "object" && data !== null && !Array.isArray(data)) return data;
  throw invalidRole(file, "its front matter is not a list of settings.", "Write one `key: value` on each line.");
}

export interface ReadSettings {
  readonly settings: Settings;
  /** It has keys that are only another program's. */
  readonly isForeign: boolean;
  /** Its keys that mean nothing here. */
  readonly unknown: readonly string[];
}

/** Reads front matter that was written for Dogged, Claude Code or OpenCode. Throws `invalid-role`. */
export async function readSettings(file: string, frontMatter: string): Promise<ReadSettings> {
  const data: Record<string, unknown> = {};
  const unknown: string[] = [];
  const misplaced: string[] = [];
  for (const [written, value] of Object.entries(await parseYaml(file, frontMatter))) {
    const key = KEYS.get(fold(written));
    const close = key === undefined && suggest(written, LIMITING);
    const shown = JSON.stringify(clip(written, 60));
    if (close) throw invalidRole(file, `unknown key ${shown}.`, `Did you mean "${close}"?`);
    if ((key === undefined || PASSED_OVER.includes(key)) && holdsLimit(value)) misplaced.push(shown);
    if (key === undefined) unknown.push(shown);
    else if (key in data) throw invalidRole(file, `${shown} sets "${key}" a second time.`, "Keep one of them.");
    // A key with nothing after it is as good as absent, unless that would widen the access.
    else data[key] = value ?? (key === "tools" ? [] : key === "access" ? null : undefined);
  }
  if (misplaced.length > 0 && !LIMITING.some((key) => key in data)) {
    const hint = "Give the limit as a key of its own, without indent, such as `access: read-only`.";
    throw invalidRole(file, `${misplaced[0]} has no effect, so the limit in it would be lost.`, hint);
  }
  const parsed = parseWritten(settingsSchema, data);
  if (parsed.success)
    return { settings: parsed.data, isForeign: Object.keys(data).some((key) => !(key in OWN)), unknown };
  const key = parsed.error.issues[0]?.path[0] as keyof Settings;
  const { expected, example } = FIELDS[key].meta() ?? {};
  const { inspect } = await import("node:util");
  const found = clip(inspect(data[key], { breakLength: Number.POSITIVE_INFINITY }), 60);
  throw invalidRole(file, `"${key}" must be ${expected}, not ${found}.`, `For example, \`${key}: ${example}\`.`);
}
