// Fields as people type them, in a command line or a form. This file loads no schema, so that an app starts quickly.
import { tryParseJson } from "@dogged/system";

/** One field of an operation's input, as plain data. */
export interface FieldSpec {
  /** Its place in the input. */
  readonly path: readonly string[];
  readonly description: string;
  readonly required: boolean;
  /** Of the value, or of each of many. */
  readonly type: "boolean" | "string" | "number" | "integer" | "json";
  /** It may be repeated, to give a list, or `KEY=VALUE` pairs. */
  readonly many?: "list" | "pairs" | undefined;
  readonly choices?: readonly string[] | undefined;
  readonly minimum?: number | undefined;
  readonly maximum?: number | undefined;
  readonly default?: unknown;
  /** Such as `-m, --comment <text>`. */
  readonly flag: string;
  readonly group?: string | undefined;
  readonly conflicts?: string | undefined;
  readonly join?: string | undefined;
}

/** Added to a field's name, it names the file that a command is to read that field from. */
export const FROM_FILE = ":file";

const DURATION = /^(?=.*[1-9])(\d+(\.\d+)?(ms|s|m|h|d))+$/;

function numberIn(text: string, { type, flag, minimum, maximum }: FieldSpec): number {
  const isMoney = flag.endsWith("<dollars>");
  const digits = isMoney ? text.replace(/^\$/, "") : text;
  const value = /^-?(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : Number.NaN;
  const isValid = type === "integer" ? Number.isSafeInteger(value) : Number.isFinite(value);
  if (isValid && value >= (minimum ?? -Infinity) && value <= (maximum ?? Infinity)) return value;
  if (isMoney) throw new Error("Expected US dollars above 0, such as 2.50.");
  const least = minimum === Number.MIN_VALUE ? "above 0" : minimum !== undefined && `${minimum} or more`;
  const expected = [
    type === "integer" ? "a whole number" : "a number",
    least,
    maximum !== undefined && `up to ${maximum}`,
  ];
  throw new Error(`Expected ${expected.filter(Boolean).join(", ")}.`);
}

function valueIn(text: string, field: FieldSpec): unknown {
  const { type, choices, flag } = field;
  if (choices && !choices.includes(text)) throw new Error(`Allowed choices are ${choices.join(", ")}.`);
  if (flag.endsWith("<duration>") && !DURATION.test(text))
    throw new Error("Expected a duration such as 90s, 5m or 2h.");
  if (type === "number" || type === "integer") return numberIn(text, field);
  return type === "string" ? text : (tryParseJson(text) ?? text);
}

/** The field's value, once `text` is added to what was given `earlier`. Throws an error that says what is expected. */
export function parseField(field: FieldSpec, text: string, earlier?: unknown): unknown {
  if (field.many === "list") return [...((earlier as unknown[] | undefined) ?? []), valueIn(text, field)];
  if (field.many !== "pairs") return valueIn(text, field);
  const cut = text.indexOf("=");
  if (cut < 1) throw new Error(`Expected ${(/<(.*)>/.exec(field.flag)?.[1] ?? "key=value").toUpperCase()}.`);
  const [pairs, key, value] = [(earlier ?? {}) as Record<string, unknown>, text.slice(0, cut), text.slice(cut + 1)];
  const joins = field.join !== undefined && Object.hasOwn(pairs, key);
  return { ...pairs, [key]: joins ? `${pairs[key]}${field.join}${value}` : valueIn(value, field) };
}

/** An operation's input, from the values of those of its fields that were given. */
export function inputFrom(values: readonly (readonly [FieldSpec, unknown])[]): Record<string, unknown> {
  const input: Record<string, unknown> = {};
  for (const [{ path }, value] of values.filter(([, given]) => given !== undefined)) {
    const [name = "", inner] = path;
    input[name] = inner === undefined ? value : { ...(input[name] as object | undefined), [inner]: value };
  }
  return input;
}
