// Puts outside text into Markdown so that it stays text.
import { plainText } from "@dogged/core";

/** Text on one line, with nothing in it that Markdown or HTML would obey. */
export function inline(text: string): string {
  return plainText(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|&~#]/g, "\\$&");
}

/** Longer than any run of backticks in the text, so the text cannot close it. */
function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function codeSpan(text: string): string {
  const shown = plainText(text).replaceAll("\n", " ");
  const fence = fenceFor(shown, 1);
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `\`${shown}\``;
}

export function codeBlock(text: string, language: string): string {
  const shown = plainText(text).trimEnd();
  const fence = fenceFor(shown, 3);
  return `${fence}${language}\n${shown}\n${fence}`;
}

/** A list of named facts, without the empty ones. */
export function bullets(facts: readonly (readonly [string, unknown])[]): string {
  return facts.flatMap(([name, value]) => (value ? [`- ${name}: ${inline(String(value))}`] : [])).join("\n");
}
