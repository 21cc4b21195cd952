import { clip } from "@dogged/core";
import { evaluate, type Lookup } from "./evaluate.js";
import { type Expression, invalidExpression, parseExpression } from "./parse.js";
import { textOf } from "./values.js";

export interface Placeholder {
  /** As written, braces included. */
  readonly source: string;
  readonly expression: Expression;
}

const PLACEHOLDER = /\{\{((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^"'}])*)\}\}/sy;
const ARGUMENT = /^\{\{\s*args\.[\w-]+\s*\}\}$/;
const LONGEST_PLACEHOLDER = 4096;

/** Throws `invalid-expression`. */
export function parseTemplate(text: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let done = 0;
  for (let start = text.indexOf("{{"); start !== -1; start = text.indexOf("{{", done)) {
    PLACEHOLDER.lastIndex = 0;
    const [source, inner = ""] = PLACEHOLDER.exec(text.slice(start, start + LONGEST_PLACEHOLDER)) ?? [];
    if (source === undefined) {
      const shown = clip(text.slice(start).split("\n", 1)[0] ?? "", 40);
      throw invalidExpression(`\`${shown}\` has no closing }}. For the braces themselves, write {{ "{{" }}.`);
    }
    if (start > done) parts.push(text.slice(done, start));
    parts.push({ source, expression: parseExpression(inner) });
    done = start + source.length;
  }
  return done < text.length ? [...parts, text.slice(done)] : parts;
}

/** A field that holds one expression may be written with braces or without. */
export function parseBare(text: string): Expression {
  const [first, ...rest] = text.trimStart().startsWith("{{") ? parseTemplate(text.trim()) : [];
  return typeof first === "object" && rest.length === 0 ? first.expression : parseExpression(text);
}

/**
 * Values are put in once: braces inside them stay text. A field that does not exist throws `invalid-expression`.
 * Each goes through `mask`, except an argument that is asked for by name.
 */
export function render(text: string, lookup: Lookup, mask: (value: string) => string = String): string {
  const rendered = parseTemplate(text).map((part) => {
    if (typeof part === "string") return part;
    const value = evaluate(part.expression, lookup);
    if (value === undefined) throw invalidExpression(`${part.source} has no value. Give it a fallback with ||.`);
    return ARGUMENT.test(part.source) ? textOf(value) : mask(textOf(value));
  });
  return rendered.join("");
}
