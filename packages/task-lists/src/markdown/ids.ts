/** How a task's line may begin. */
export interface Head {
  /** The line without comments and strike-through. */
  readonly whole: string;
  readonly struck: boolean;
  /** What may be its id, and the title that is left if it is. */
  readonly word: string;
  readonly rest: string;
  /**
   * `given` is written as `{#id}`, `certain` is like `T1` or `US-001`, and `number` like `1.` or `1.2`. `set-off` and
   * `code` are like `**A1**` and `A1`, which a title can start with too. Any other first word is a `word`.
   */
  readonly form: "given" | "certain" | "number" | "set-off" | "code" | "word";
}

const FIRST_WORD =
  /^(\*\*|__|`|\[|\()?([Tt]ask )?(#?[\p{L}\d]{1,40}(?:[._-][\p{L}\d]{1,40}){0,8})([.:)]?)(\*\*|__|`|\]|\))?([.:：]?)(?:\s+(?:[-–—:] )?|$|(?<=[：*]))/u;
const CERTAIN =
  /^(?:T-?\d+[a-zA-Z]?(?:[.-]\d+[a-z]?)*(?:-[A-Z]+)?|#\d+|[A-Z][A-Z\d]+(?:-[A-Z]+)*-\d+[a-z]?(?:\.\d+)*)$/;
const NO_ID =
  /^(?:(?:UTF|UCS|SHA|AES|RSA|CRC|ISO|IEEE|RFC|PEP|CVE|CWE|GPT|ERC|EIP|BIP|COVID|HTTP|TLS|ECMA|X86)-\d|P\d$)/;

export function headOf(line: string): Head {
  const bare = line.includes("<!--") ? line.replace(/(`[^`]*`)|<!--[^<]*?(?:-->|$)/g, "$1").trim() : line;
  const strike = /^(\S{1,40} )?~~([^~]+)~~(?=$| ?[(—–:-])/.exec(bare);
  const struck = !!strike && (!strike[1] || /\d/.test(strike[1]));
  const whole = struck ? `${strike[1] ?? ""}${strike[2]}` : bare;
  const given = /\{#([^\s{}]{1,200})\}$/.exec(whole);
  if (given) return { whole, struck, word: given[1] ?? "", rest: whole.slice(0, given.index).trim(), form: "given" };

  const [start = "", opening = "", task, word = "", stop, closing, stopAfter] = FIRST_WORD.exec(whole) ?? [];
  const rest = (closing || opening.length < 2 ? "" : opening) + whole.slice(start.length);
  const setOff = !!(closing || stop || stopAfter) && opening !== "`";
  const as = (form: Head["form"]): Head => ({ whole, struck, word, rest, form });
  if (NO_ID.test(word) || (opening.length === 1 && !closing && stop !== ")")) return as("word");
  if (CERTAIN.test(word)) return as("certain");
  if (/^\d{1,4}[a-z]?(?:\.\d+[a-z]?)*$/.test(word) && (setOff || task || word.includes("."))) return as("number");
  if (/^[A-Za-z]{1,10}[-.]?\d+[a-z]?(?:\.\d+)*$/.test(word)) return as(setOff ? "set-off" : "code");
  return as("word");
}

/** What ids of one series have in common: `T` for `T012a`, and nothing for `1.2`. */
export function seriesOf(id: string): string | undefined {
  return /^(\D*)\d/.exec(id)?.[1]?.toUpperCase();
}

/** Which heads start with an id. `named` are the words of the list's `needs` items. */
export function headsWithIds(heads: readonly Head[], named: ReadonlySet<string>, numbered: boolean): Set<Head> {
  const series = new Map<string | undefined, string[]>();
  for (const { word, form } of heads) {
    if (form !== "code" && form !== "set-off") continue;
    if (!series.has(seriesOf(word))) series.set(seriesOf(word), []);
    series.get(seriesOf(word))?.push(word);
  }
  // Labels such as [US1] repeat, and names such as S3 stand alone.
  const distinct = new Map(
    [...series].map(([name, words]) => [name, new Set(words).size === words.length ? words.length : 0]),
  );
  const parents = new Set(heads.filter(({ form }) => form === "number").map(({ word }) => word.split(".")[0]));
  const hasId = ({ word, form }: Head): boolean => {
    if (form === "given" || form === "certain" || named.has(word)) return true;
    if (form === "word") return numbered && parents.has(word);
    return form === "number" ? numbered : (distinct.get(seriesOf(word)) ?? 0) >= (form === "code" ? 2 : 1);
  };
  return new Set(heads.filter(hasId));
}
