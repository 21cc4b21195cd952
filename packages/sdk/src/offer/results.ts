import { type Caller, type RunView, renderedText, type Style } from "@dogged/core";
import type { Operation } from "../operation.js";

type Input = Record<string, unknown>;

/** What a call comes to: the operation itself or, if its preview flag is set, that one with the fields that it takes. */
export function chosenCall(all: readonly Operation[], operation: Operation, given: Input): [Operation, Input] {
  const { flag = "", operation: name } = operation.definition.preview ?? {};
  const preview = given[flag] === true && all.find((other) => other.name === name);
  const fields = Object.entries(given).filter(([field]) => (preview ? field in preview.input.shape : field !== flag));
  return [preview || operation, Object.fromEntries(fields)];
}

export function isRunView(value: unknown): value is RunView {
  return typeof value === "object" && value !== null && "overview" in value && "status" in value && "id" in value;
}

/** A result for people: as its operation renders it, or else its `text`, or else its JSON. `paint` is given each piece. */
export function resultText(
  { definition }: Operation,
  { result, input, reader }: { result: unknown; input: Input; reader: Caller },
  redact: (text: string) => string,
  paint: (style: Style | undefined, text: string) => string = (_style, text) => text,
): string {
  const text = typeof result === "object" && result !== null && "text" in result ? result.text : result;
  const usual = typeof text === "string" ? text : result === null ? "" : JSON.stringify(result, null, 2);
  const mask = reader === "person" && definition.isExact?.(input) ? String : redact;
  return renderedText(definition.render?.(result, input, reader) ?? usual, (style, piece) => paint(style, mask(piece)));
}
