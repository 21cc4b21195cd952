import { firstIssue } from "@dogged/errors";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import type { z } from "zod";
import { tooManyTasks } from "../check.js";
import { TaskListError } from "../error.js";
import type { ListEntry, ListSource, Mark } from "../format.js";
import { MAX_TASKS } from "../schema.js";

const MAX_DEPTH = 200;

interface Span {
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses JSON, with comments and trailing commas, and remembers where each object and its values stand. */
export class JsonDocument {
  readonly #places = new Map<unknown, { readonly at: Span; readonly values: Map<string, Span> }>();
  constructor(readonly source: ListSource) {}

  invalid(what: string, line: number, hint: string): TaskListError {
    return new TaskListError("invalid-list", what, { file: this.source.name, line, hint });
  }

  /** The value in one part of the source. It is `undefined` if that holds only spaces and comments. */
  parse(part: Span = { start: 0, end: this.source.text.length, line: 1 }): unknown {
    const root: unknown[] = [];
    const open: (unknown[] | Record<string, unknown>)[] = [root];
    let key = "";
    const add = (value: unknown, offset: number, length: number, row: number): Span => {
      const at = { start: part.start + offset, end: part.start + offset + length, line: part.line + row };
      const holder = open.at(-1) ?? root;
      if (!Array.isArray(holder)) {
        holder[key] = value;
        this.#places.get(holder)?.values.set(key, at);
      } else if (holder.push(value) > MAX_TASKS && isRecord(value)) throw tooManyTasks(this.source.name, at.line);
      return at;
    };
    const begin = (value: (typeof open)[number], offset: number, row: number): void => {
      const at = add(value, offset, 1, row);
      if (isRecord(value)) this.#places.set(value, { at, values: new Map() });
      if (open.push(value) > MAX_DEPTH)
        throw this.invalid("The JSON is nested too deeply.", at.line, "Check the file.");
    };
    const onError = (code: ParseErrorCode, _offset: number, _length: number, row: number): never => {
      const cause = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw this.invalid(`This is not valid JSON: ${cause}.`, part.line + row, "Mend the JSON at or before that line.");
    };
    visit(
      this.source.text.slice(part.start, part.end),
      {
        onObjectBegin: (offset, _length, row) => begin(Object.create(null), offset, row),
        onArrayBegin: (offset, _length, row) => begin([], offset, row),
        onObjectEnd: () => void open.pop(),
        onArrayEnd: () => void open.pop(),
        onObjectProperty: (name) => {
          key = name;
        },
        onLiteralValue: (value, offset, length, row) => void add(value, offset, length, row),
        onError,
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
    return root[0];
  }

  /** The line of an object's key, or else of the object. */
  lineOf(object: unknown, key = "id"): number {
    const place = this.#places.get(object);
    return (place?.values.get(key) ?? place?.at)?.line ?? 1;
  }

  /** An object's fields, or a refusal with the line of the faulty one. */
  fields<Fields>(object: unknown, schema: z.ZodType<Fields>): Fields {
    const result = schema.safeParse(object);
    if (result.success) return result.data;
    const line = this.lineOf(object, String(result.error.issues[0]?.path[0]));
    throw this.invalid(`A task cannot be read: ${firstIssue(result.error)}.`, line, "Correct that field.");
  }

  /** The mark that the value of `key` is. Where the key is missing, marking adds it. */
  mark(object: unknown, key: string, values: { readonly done: unknown; readonly open: unknown }): Mark {
    const place = this.#places.get(object);
    const [done, open] = [JSON.stringify(values.done), JSON.stringify(values.open)];
    const value = place?.values.get(key);
    if (value) return { start: value.start, end: value.end, done, open };
    const start = place?.at.end ?? 0;
    return { start, end: start, done: `"${key}": ${done},`, open: `"${key}": ${open},` };
  }

  needs(object: unknown, key: string, needs: string[]): Pick<ListEntry, "needs" | "needLines"> {
    return { needs, needLines: new Map(needs.map((id) => [id, this.lineOf(object, key)])) };
  }
}
