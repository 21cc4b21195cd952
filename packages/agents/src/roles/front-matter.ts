export interface MarkdownParts {
  /** The YAML between the `---` lines, or `undefined` if the text does not open with such a block. */
  readonly frontMatter: string | undefined;
  readonly body: string;
}

/** The front matter keeps the lines before it as empty ones, so that a YAML error gives the line in the file. */
export function splitFrontMatter(text: string): MarkdownParts {
  const lines = text.split("\n");
  const isFence = (line: string | undefined): boolean => line?.trimEnd() === "---";
  const start = lines.findIndex((line) => line.trim() !== "");
  const end = isFence(lines[start]) ? lines.findIndex((line, index) => index > start && isFence(line)) : -1;
  if (end < 0) return { frontMatter: undefined, body: text.trim() };
  const [inside, after] = [lines.slice(start + 1, end), lines.slice(end + 1)];
  return { frontMatter: "\n".repeat(start + 1) + inside.join("\n"), body: after.join("\n").trim() };
}
