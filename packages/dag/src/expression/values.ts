import { messageOf } from "@dogged/errors";
import { invalidExpression } from "./parse.js";

/** Arguments and a command's output are always text, so the texts `false` and `0` are false too. */
export function isTrue(value: unknown): boolean {
  if (typeof value === "string") return !["", "false", "0"].includes(value.trim());
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

export function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value, null, 2) : String(value);
}

const DECIMAL = /^[-+]?\d+(?:\.\d+)?$/;

/** Text equals the number or boolean that it spells. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (typeof a === "object" || typeof b === "object" || a === undefined || b === undefined) {
    return JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
  }
  if (typeof a === typeof b) return a === b;
  const [left, right] = [a, b].map((value) => String(value).trim());
  return left === right || ([left, right].every((text = "") => DECIMAL.test(text)) && Number(left) === Number(right));
}

export function linesOf(value: unknown): string[] {
  return textOf(value)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "");
}

function lengthOf(value: unknown): number {
  if (typeof value === "object" && value !== null) return Object.keys(value).length;
  return [...textOf(value)].length;
}

function contains(whole: unknown, part: unknown): boolean {
  return Array.isArray(whole) ? whole.some((item) => isEqual(item, part)) : textOf(whole).includes(textOf(part));
}

function fromJson(text: unknown): unknown {
  try {
    return JSON.parse(textOf(text));
  } catch (error) {
    throw invalidExpression(`fromJson was not given JSON: ${messageOf(error)}`);
  }
}

type Builtin = (...operands: unknown[]) => unknown;

/** Each takes exactly as many operands as it declares. */
export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["length", lengthOf],
  ["contains", contains],
  ["startsWith", (text, start) => textOf(text).startsWith(textOf(start))],
  ["endsWith", (text, end) => textOf(text).endsWith(textOf(end))],
  ["trim", (text) => textOf(text).trim()],
  ["lines", linesOf],
  ["join", (list, between) => (Array.isArray(list) ? list : [list]).map(textOf).join(textOf(between))],
  ["json", (value) => JSON.stringify(value ?? null)],
  ["fromJson", fromJson],
]);
