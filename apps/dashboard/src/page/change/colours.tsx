import type { ComponentChildren } from "preact";
import { type ParsedLine, parse } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

const COLOURED = ["keyword", "string", "class", "entity", "comment"];
/** More than this is shown without colours, so that it still opens at once. */
const LONGEST_LINE = 1000;
const LONGEST_FILE = 600_000;

function parsedLines(path: string, lines: readonly string[]): readonly ParsedLine[] {
  const name = lang(path.split(/[./]/).at(-1) ?? "");
  const language = languages.find(({ id }) => id === name && id !== "plaintext");
  const code = lines.map((line) => (line.length > LONGEST_LINE ? "" : line)).join("\n");
  return language && code.length <= LONGEST_FILE ? parse(code, language.config).lines : [];
}

/** Gives a function that draws the line with a number. The file is parsed at its first call. */
export function colouring(path: string, lines: readonly string[]): (line: number) => ComponentChildren {
  let parsed: readonly ParsedLine[] | undefined;
  return (line) => {
    parsed ??= parsedLines(path, lines);
    const [text, tokens = []] = [lines[line - 1], parsed[line - 1]?.tokens];
    // Whatever the parser has made of a line, a reviewer sees exactly its text.
    if (tokens.map(({ value }) => value).join("") !== text) return text;
    return tokens.map(({ type, value }, at) =>
      COLOURED.includes(type) ? (
        <span key={at} class={`syntax-${type}`}>
          {value}
        </span>
      ) : (
        value
      ),
    );
  };
}
