const MOST_CANDIDATES = 20;
/** How many times over the text may be scanned. Unclosed brackets in prose would otherwise make it quadratic. */
const MOST_PASSES = 20;

/** The index after the bracket that closes the one at `start`. */
function endOfBrackets(text: string, start: number): number | undefined {
  let depth = 0;
  let quoted = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (quoted && char === "\\") index++;
    else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return index + 1;
  }
  return undefined;
}

/** Outermost objects and arrays only: a part of a broken or unfinished value must not pass for the answer. */
function bracketed(text: string): string[] {
  const spans: string[] = [];
  const opening = /\{(?=\s*["'}\w])|\[(?=\s*(?:[-\d"'{[\]]|true|false|null))/g;
  let passes = 0;
  for (let match = opening.exec(text); match && passes < MOST_PASSES; match = opening.exec(text)) {
    const end = endOfBrackets(text, match.index);
    if (end === undefined && !/^.\s*["{[]/.test(text.slice(match.index, match.index + 200))) passes++;
    else {
      spans.push(text.slice(match.index, end));
      opening.lastIndex = end ?? text.length;
    }
  }
  return spans;
}

function fenced(text: string): string[] {
  const blocks: string[] = [];
  let open: { wanted: boolean; lines: string[] } | undefined;
  for (const line of text.split("\n")) {
    const fence = /^\s*```+\s*([\w-]*)\s*$/.exec(line);
    if (!fence) open?.lines.push(line);
    else if (!open) open = { wanted: /^(?:json\w?)?$/i.test(fence[1] ?? ""), lines: [] };
    else {
      if (open.wanted) blocks.push(open.lines.join("\n"));
      open = undefined;
    }
  }
  return blocks;
}

export type Parsed = { readonly value: unknown } | { readonly syntaxError: string };

function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    if (error instanceof SyntaxError) return { syntaxError: error.message };
    throw error;
  }
}

/**
 * The JSON that an answer gives: all of it, else its last fenced block that looks like JSON, else the value in its
 * prose. The schema has no say in the choice, or an example would stand in for a final answer that is wrong.
 */
export function jsonIn(answer: string): Parsed | undefined {
  const whole = parseJson(answer.trim());
  if ("value" in whole) return whole;
  const blocks = fenced(answer).slice(-MOST_CANDIDATES);
  const block = blocks.findLast((text) => /^\s*[{[]/.test(text) || "value" in parseJson(text));
  if (block !== undefined) return parseJson(block);
  // A value on lines of its own outranks `[1]` or `{}` in a sentence; among those, the longest does.
  const spans = bracketed(answer);
  const lines = `\n${answer.trim().replaceAll("\r", "")}\n`;
  const alone = spans
    .slice(-MOST_CANDIDATES)
    .findLast((span) => lines.includes(`\n${span.trim().replaceAll("\r", "")}\n`));
  const span = alone ?? spans.reduce((best, next) => (next.length >= best.length ? next : best), "");
  return span === "" ? undefined : parseJson(span);
}
