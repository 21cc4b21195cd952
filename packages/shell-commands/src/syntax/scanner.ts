import type { Word } from "./tree.js";

/** The text is not valid, or shells differ on what it means. */
export class UnclearSyntax extends Error {}

const BLANKS = /(?:[ \t]|\\\n)*(?:#[^\n]*)?/y;
const WORD_END = /[ \t\n;&|()<>]/;
const DEEPEST_NESTING = 100;

/** Reads the words, operators and here-documents of shell text. */
export abstract class Scanner {
  protected at = 0;
  /** Where the last word or operator ended. */
  protected end = 0;
  /** Those whose text begins after the next line break. */
  protected hereDocuments: { readonly delimiter: string; readonly stripsTabs: boolean }[] = [];
  private depth = 0;
  private expansions = 0;
  private substitutions = 0;

  constructor(protected readonly text: string) {}

  /** Reads the commands of a substitution, and its `)`. */
  protected abstract substitution(): void;

  protected unclear(): never {
    throw new UnclearSyntax(`The shell text is unclear at offset ${this.at}.`);
  }

  protected nested<Value>(read: () => Value): Value {
    if (++this.depth > DEEPEST_NESTING) this.unclear();
    const value = read();
    this.depth--;
    return value;
  }

  /** Skips blanks and a comment, and gives the position. */
  protected start(): number {
    this.at += this.match(BLANKS)?.length ?? 0;
    return this.at;
  }

  /** `pattern` is sticky. */
  protected peek(pattern: RegExp): string | undefined {
    this.start();
    return this.match(pattern);
  }

  protected take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    if (found !== undefined) this.end = this.at += found.length;
    return found;
  }

  /** Whether there were any. */
  protected skipLineBreaks(): boolean {
    const from = this.start();
    while (this.text[this.start()] === "\n") {
      this.at++;
      for (const { delimiter, stripsTabs } of this.hereDocuments.splice(0)) {
        while (this.line(stripsTabs) !== delimiter);
      }
    }
    return this.at > from;
  }

  protected word(): Word | undefined {
    const start = this.start();
    const { expansions, substitutions } = this;
    let text = "";
    if (this.match(/[<>]\(/y)) text = this.expansion(false);
    while (this.at < this.text.length && !WORD_END.test(this.text.charAt(this.at))) text += this.piece(false);
    if (this.at === start) return undefined;
    this.end = this.at;
    const [isLiteral, runsCommands] = [expansions === this.expansions, substitutions !== this.substitutions];
    return { start, end: this.at, text, isLiteral, runsCommands };
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  private next(): string {
    return this.text[this.at++] ?? this.unclear();
  }

  private line(stripsTabs: boolean): string {
    if (this.at >= this.text.length) this.unclear();
    const line = this.match(/[^\n]*/y) ?? "";
    this.at = Math.min(this.at + line.length + 1, this.text.length);
    return stripsTabs ? line.replace(/^\t+/, "") : line;
  }

  /** One character, quoted string or expansion. */
  private piece(isQuoted: boolean): string {
    if (this.match(/[$`]/y)) return this.expansion(isQuoted);
    const char = this.next();
    if (char === "\\") {
      const escaped = this.next();
      if (escaped === "\n") return "";
      return isQuoted && !'$`"\\'.includes(escaped) ? char + escaped : escaped;
    }
    if (char === '"') return this.upTo('"', () => this.piece(true));
    if (char === "'" && !isQuoted) return this.upTo("'", () => this.next());
    if (!isQuoted && "*?~".includes(char)) this.expansions++;
    return char;
  }

  private upTo(close: string, read: () => string): string {
    let text = "";
    this.nested(() => {
      while (this.text[this.at] !== close) text += read();
    });
    this.at++;
    return text;
  }

  private expansion(isQuoted: boolean): string {
    const start = this.at;
    // Only some shells know `$'…'`, in which this quote would not be the last.
    if (!isQuoted && this.match(/\$'[^']*\\'/y)) this.unclear();
    const opening = this.match(/\$\(\(|[$<>]\(|\$\{|\$[?*$#]?|`/y) ?? "";
    this.at += opening.length;
    this.expansions++;
    if (opening === "${") this.upTo("}", () => this.piece(isQuoted));
    else if (opening === "$((") this.arithmetic();
    else if (opening === "`") this.upTo("`", () => (this.next() === "\\" ? this.next() : ""));
    else if (opening.endsWith("(")) this.substitution();
    if (/^(`|.\()$/.test(opening)) this.substitutions++;
    return this.text.slice(start, this.at);
  }

  private arithmetic(): void {
    const part = (): string => {
      if (this.text[this.at] !== "(") return this.piece(true);
      this.at++;
      return this.upTo(")", part);
    };
    this.upTo(")", part);
    if (this.next() !== ")") this.unclear();
  }
}
