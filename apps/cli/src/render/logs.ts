import type { LogEntry } from "@dogged/sdk";
import { inert, paint } from "../output.js";
import { clockTime, styleOfLine } from "./progress.js";

const indented = (text: string, mark: string): string => mark + text.trimEnd().replaceAll("\n", `\n${mark}`);

function wholeEntry({ type, text, at }: LogEntry): string {
  if (type === "host")
    return at ? `${paint("dim", clockTime(at))} ${paint(styleOfLine(text), text)}` : paint("dim", `  ${text}`);
  if (type === "tool") return paint("cyan", indented(text, "  > "));
  return paint("dim", indented(text, type === "prompt" ? "  < " : "  | "));
}

/** An agent's words are indented, so that they cannot pass for the host's. */
export async function* logPieces(entries: AsyncIterable<LogEntry>): AsyncGenerator<string> {
  let midLine = false;
  for await (const entry of entries) {
    if (entry.type !== "text") {
      yield `${midLine ? "\n" : ""}${wholeEntry(entry)}\n`;
      midLine = false;
    } else if (inert(entry.text)) {
      const text = inert(entry.text);
      yield `${midLine ? "" : "  "}${text.replace(/\n(?!$)/g, "\n  ")}`;
      midLine = !text.endsWith("\n");
    }
  }
  if (midLine) yield "\n";
}

/** One JSON array, an item at a time. An error before the first item leaves nothing printed. */
export async function* jsonArrayPieces(items: AsyncIterable<unknown>): AsyncGenerator<string> {
  let first = true;
  for await (const item of items) {
    yield `${first ? "[" : ","}\n  ${JSON.stringify(item)}`;
    first = false;
  }
  yield first ? "[]\n" : "\n]\n";
}
