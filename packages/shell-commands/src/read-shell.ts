/** What ends a simple command. `(` and `)` enclose a subshell, or a substitution outside quotes. */
export type ShellOperator = "&&" | "||" | "|" | "&" | ";" | "\n" | "(" | ")";

/** The words between two operators. */
export interface SimpleCommand {
  /** Without their quotes, and without redirections. There may be none beside a bracket. */
  readonly words: readonly string[];
  /** The shell text of each `$(…)` inside double quotes, which runs too. */
  readonly substitutions: readonly string[];
  /** `undefined` at the end of the text. */
  readonly operator: ShellOperator | undefined;
}

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./.source;
const WORD = `(?:${QUOTED}|[^\\s;&|()<>'"\\\\])+`;
const REDIRECTION = `[\\d&]?[<>]+[&|]?[ \\t]*(?:${WORD})?`;
const TOKEN = new RegExp(`${REDIRECTION}|(&&|\\|\\||[;&|()\\n])(?:(?<=\\|)&)?|(${WORD})`, "gs");
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
const HERE_DOCUMENT = /<<-?\s*["']?([A-Za-z_]\w*)["']?([^\n]*\n).*?^\t*\1$/gms;
const COMMENT = new RegExp(`(${QUOTED})|(?<![^\\s;])#[^\\n]*`, "gs");
/** The innermost ones. */
export const SUBSTITUTION: RegExp = /\$\(([^()]*)\)/g;

/** Shell text without its comments, here-documents and line continuations. */
export function codeOf(text: string): string {
  return text
    .replace(/\\\r?\n/g, " ")
    .replace(HERE_DOCUMENT, "$2")
    .replace(COMMENT, "$1");
}

/** The simple commands of shell text, in order, each with the operator after it. It expands nothing, and never throws. */
export function readShell(text: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let [words, substitutions]: [string[], string[]] = [[], []];
  for (const [token, operator, word] of codeOf(text).matchAll(TOKEN)) {
    for (const [, , double = ""] of token.matchAll(QUOTING)) {
      for (const [, inner = ""] of double.matchAll(SUBSTITUTION)) substitutions.push(inner);
    }
    if (word) words.push(word.replace(QUOTING, (_all, single, double, one) => single ?? double ?? one));
    // A blank line ends nothing, and neither does a line break after `&&` or `|`.
    const isBlank = operator === "\n" && words.length === 0 && commands.at(-1)?.operator !== ")";
    if (!operator || isBlank) continue;
    commands.push({ words, substitutions, operator: operator as ShellOperator });
    [words, substitutions] = [[], []];
  }
  return words.length > 0 ? [...commands, { words, substitutions, operator: undefined }] : commands;
}

/** Writes text as one word of a shell command. */
export function shellWord(text: string): string {
  return /^[\w./@+=:,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
