import { Scanner, UnclearSyntax } from "./scanner.js";
import type { Chain, Command, Compound, List, Pipeline, Redirection, Word } from "./tree.js";

const keyword = (names: string): RegExp => new RegExp(`(?:${names})(?=[ \\t\\n;&|()<>]|$)`, "y");

const OPENING = keyword("\\{|if|while|until|for|case");
const CLOSING = new RegExp(`${keyword("\\}|then|elif|else|fi|do|done|esac").source}|\\)|;;|$`, "y");
const [THEN, ELIF, ELSE, FI] = [keyword("then"), keyword("elif"), keyword("else"), keyword("fi")];
const [IN, DO, DONE, ESAC] = [keyword("in"), keyword("do"), keyword("done"), keyword("esac")];
const [NOT, TEST_OPENING, TEST_CLOSING] = [keyword("!"), keyword("\\[\\["), keyword("\\]\\]")];
/** Shells differ on these, or they change how later text is read. */
const UNCLEAR = new RegExp(`\\(\\(|${keyword("alias|coproc|function|select").source}`, "y");
const REDIRECTION = /\d?(?:<<<|<<-?|>>|[<>]&|<>|>\||[<>](?!\())/y;

type Parts = Pick<Compound, "kind" | "bodies"> & Partial<Pick<Compound, "words" | "conditions">>;

class Parser extends Scanner {
  all(): List {
    const list = this.list();
    return this.at < this.text.length || this.hereDocuments.length > 0 ? this.unclear() : list;
  }

  protected substitution(): void {
    const outer = this.hereDocuments.splice(0);
    this.list();
    this.expect(/\)/y);
    if (this.hereDocuments.length > 0) this.unclear();
    this.hereDocuments = outer;
  }

  private expect(pattern: RegExp): void {
    if (this.take(pattern) === undefined) this.unclear();
  }

  private list(): List {
    return this.nested(() => {
      const chains: Chain[] = [];
      this.skipLineBreaks();
      while (this.peek(CLOSING) === undefined) {
        const chain = this.chain();
        chains.push(chain);
        const isSeparated = chain.inBackground || this.take(/;(?!;)/y);
        if (!this.skipLineBreaks() && !isSeparated) break;
      }
      return chains;
    });
  }

  private listUpTo(closing: RegExp): List {
    const list = this.list();
    this.expect(closing);
    return list.length > 0 ? list : this.unclear();
  }

  private chain(): Chain {
    const start = this.start();
    const pipelines = [this.pipeline(undefined)];
    for (let operator = this.take(/&&|\|\|/y); operator; operator = this.take(/&&|\|\|/y)) {
      this.skipLineBreaks();
      pipelines.push(this.pipeline(operator === "&&" ? "&&" : "||"));
    }
    if (this.peek(/&>/y)) this.unclear();
    const inBackground = this.take(/&/y) !== undefined;
    return { start, end: this.end, pipelines, inBackground };
  }

  private pipeline(operator: Pipeline["operator"]): Pipeline {
    const start = this.start();
    const isNegated = this.take(NOT) !== undefined;
    const stages = [this.command()];
    while (this.take(/\|(?!\|)&?/y)) {
      this.skipLineBreaks();
      stages.push(this.command());
    }
    return { start, end: this.end, operator, isNegated, stages };
  }

  private command(): Command {
    const start = this.start();
    if (this.peek(UNCLEAR) || this.peek(CLOSING) !== undefined) this.unclear();
    const parts = this.compound();
    const [words, redirections]: [Word[], Redirection[]] = [[], []];
    if (!parts && this.peek(TEST_OPENING)) words.push(...this.test());
    for (;;) {
      const operator = this.take(REDIRECTION);
      const word = operator || !parts ? this.word() : undefined;
      if (operator) redirections.push(this.redirection(operator, word ?? this.unclear()));
      else if (word) words.push(word);
      else break;
    }
    if (parts) return { words, conditions: [], ...parts, start, end: this.end, redirections };
    return this.end > start ? { kind: "simple", start, end: this.end, words, redirections } : this.unclear();
  }

  private redirection(operator: string, target: Word): Redirection {
    if (/^\d?<<-?$/.test(operator))
      this.hereDocuments.push({ delimiter: target.text, stripsTabs: operator.endsWith("-") });
    return { operator, target };
  }

  /** Inside `[[ ]]`, operators are part of the expression. */
  private test(): Word[] {
    const words: Word[] = [];
    while (!this.take(TEST_CLOSING)) if (!this.take(/[&|()<>]/y)) words.push(this.word() ?? this.unclear());
    return words;
  }

  private words(): Word[] {
    const words: Word[] = [];
    for (let word = this.word(); word; word = this.word()) words.push(word);
    return words;
  }

  private compound(): Parts | undefined {
    if (this.take(/\(/y)) return { kind: "subshell", bodies: [this.listUpTo(/\)/y)] };
    if (this.peek(/\w+[ \t]*\([ \t]*\)/y)) return this.definition();
    const opening = this.take(OPENING);
    if (opening === undefined) return undefined;
    if (opening === "{") return { kind: "group", bodies: [this.listUpTo(/\}/y)] };
    if (opening === "if") return this.branches();
    if (opening === "case") return this.cases();
    if (opening !== "for") return { kind: "loop", conditions: [this.listUpTo(DO)], bodies: [this.listUpTo(DONE)] };
    const words = this.words();
    this.take(/;/y);
    this.skipLineBreaks();
    this.expect(DO);
    return { kind: "loop", words, bodies: [this.listUpTo(DONE)] };
  }

  private definition(): Parts {
    const words = this.words();
    this.expect(/\([ \t]*\)/y);
    this.skipLineBreaks();
    const body = this.nested(() => this.command());
    const { start, end } = body;
    const pipeline = { start, end, operator: undefined, isNegated: false, stages: [body] };
    return { kind: "function", words, bodies: [[{ start, end, pipelines: [pipeline], inBackground: false }]] };
  }

  private branches(): Parts {
    const [conditions, bodies]: [List[], List[]] = [[], []];
    do {
      conditions.push(this.listUpTo(THEN));
      bodies.push(this.list());
    } while (this.take(ELIF));
    if (this.take(ELSE)) bodies.push(this.list());
    this.expect(FI);
    return { kind: "if", conditions, bodies };
  }

  private cases(): Parts {
    const words = [this.word() ?? this.unclear()];
    const bodies: List[] = [];
    this.skipLineBreaks();
    this.expect(IN);
    for (this.skipLineBreaks(); !this.take(ESAC); this.skipLineBreaks()) {
      this.take(/\(/y);
      do if (!this.word()) this.unclear();
      while (this.take(/\|/y));
      this.expect(/\)/y);
      bodies.push(this.list());
      if (!this.peek(ESAC)) this.expect(/;;/y);
    }
    return { kind: "case", words, bodies };
  }
}

/** The syntax tree of shell text, or `undefined` unless its structure is certain. `readShell` guesses instead. */
export function parseShell(text: string): List | undefined {
  try {
    return new Parser(text).all();
  } catch (error) {
    if (error instanceof UnclearSyntax) return undefined;
    throw error;
  }
}
