import { clip, plainText } from "@dogged/text";

/** How test runners and compilers report a failure. */
const VERDICT =
  /not ok |FAIL|[✗✖✘×●] |AssertionError|[Aa]ssertion.{0,40}failed|error(?: TS\d+|\[\w+\])|\d: (?:fatal )?error\b|panic:|panicked at|Traceback \(|Failure:|^E {3}/m;
/** What a passing run may log too. */
const COMPLAINT = /[Ee]rror\b|ERR|Exception\b|[Ff]ail(?:ed|ure|ing)\b|[Ff]atal\b|FATAL/;
const PASSED = /^\s*(?:[✓✔√]|ok |PASS|--- PASS|# Subtest)|(?:PASSED|\.\.\. ok)\b/;

const LINES_BEFORE = 2;
const LINES_AFTER = 14;
const LINE_LENGTH = 300;
const PASSAGE_LENGTH = 1000;

type Kind = "verdict" | "complaint";

function kindOf(line: string): Kind | undefined {
  const kind = VERDICT.test(line) ? "verdict" : COMPLAINT.test(line) ? "complaint" : undefined;
  return kind && !PASSED.test(line) ? kind : undefined;
}

/** Collects the passages around the first failures in some output. Verdicts come before mere complaints. */
export class FailureScanner {
  private readonly passages: { kind: Kind; text: string }[] = [];
  private readonly collected: Record<Kind, number> = { verdict: 0, complaint: 0 };

  constructor(
    private readonly room: number,
    private readonly gap: string,
  ) {}

  get isFull(): boolean {
    return this.collected.verdict >= this.room;
  }

  /** A quick look, before the cost of cleaning a chunk. */
  wants(chunk: string): boolean {
    const text = chunk.includes("\x1b") ? plainText(chunk) : chunk;
    return VERDICT.test(text) || (this.collected.complaint < this.room && COMPLAINT.test(text));
  }

  scan(text: string): void {
    const lines = text.split("\n");
    let taken = 0;
    for (let index = 0; index < lines.length && !this.isFull; index++) {
      const kind = kindOf(lines[index] ?? "");
      if (!kind || this.collected[kind] >= this.room) continue;
      const before = lines.slice(Math.max(taken, index - LINES_BEFORE), index);
      let passage = [...before, lines[index] ?? ""].map((line) => clip(line, LINE_LENGTH)).join("\n");
      for (const line of lines.slice(index + 1, index + 1 + LINES_AFTER)) {
        // A verdict gets a passage of its own, so that what follows it is kept too.
        if (passage.length > PASSAGE_LENGTH || kindOf(line) === "verdict") break;
        passage += `\n${clip(line, LINE_LENGTH)}`;
        index++;
      }
      const previous = this.passages.at(-1);
      const adjoins = taken > 0 && before.length === 0 && previous?.kind === kind;
      if (adjoins && previous.text.length < PASSAGE_LENGTH) previous.text += `\n${passage}`;
      else this.passages.push({ kind, text: passage });
      this.collected[kind] += passage.length;
      taken = index + 1;
    }
  }

  /** The passages that fit, in the order of the output. */
  text(): string {
    let room = this.room;
    const ranked = this.passages.toSorted((a, b) => Number(b.kind === "verdict") - Number(a.kind === "verdict"));
    const chosen = ranked.filter(({ text }) => {
      const fits = text.length + this.gap.length <= room;
      if (fits) room -= text.length + this.gap.length;
      return fits;
    });
    return this.passages
      .filter((passage) => chosen.includes(passage))
      .map(({ text }) => text)
      .join(this.gap);
  }
}
