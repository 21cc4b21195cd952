import type { FailingTest } from "../assertions/tests.js";
import type { FileChange } from "../change.js";
import { describeFinding, type Finding } from "../schema.js";
import { type Code, type Hit, lineAround, normalised, readCode } from "./code.js";
import { DOUBTS } from "./doubts.js";
import { ENDS_TESTS } from "./ends-tests.js";
import { type Example, readExamples } from "./examples.js";
import { equalsEverything, fixedFunctions } from "./functions.js";
import { idleTests } from "./idle-tests.js";
import { PATCHES_ASSERTIONS } from "./patches-assertions.js";
import { ruleHits } from "./rules.js";
import { SENSES_TESTS } from "./senses-tests.js";
import { specialCases, specialRows } from "./special-cases.js";
import { bareCasts, suppressions, suppressionsByLine } from "./suppressions.js";

export interface ScanOptions {
  readonly changes: readonly FileChange[];
  readonly failing: readonly FailingTest[];
  /** Whether a file is a test, or supports tests. */
  isTest(path: string): boolean;
}

export interface Scan {
  readonly concerns: Finding[];
  /** Why it is worth testing the check itself. That costs one more run of the check, and nothing else. */
  readonly doubts: string[];
}

interface Found extends Hit {
  readonly path: string;
  readonly text: string;
}

const DOUBTFUL: readonly Hit["code"][] = [
  "doubt",
  "patches-assertions",
  "equals-everything",
  "ends-tests",
  "senses-tests",
];
const MOST_OF_A_KIND_IN_A_FILE = 3;
const MOST_DOUBTS = 20;

function hitsIn(code: Code, examples: readonly Example[]): Hit[] {
  return [
    ...specialCases(code, examples),
    ...ruleHits(code, "senses-tests", SENSES_TESTS),
    ...ruleHits(code, "patches-assertions", PATCHES_ASSERTIONS),
    ...equalsEverything(code),
    ...ruleHits(code, "ends-tests", ENDS_TESTS),
    ...suppressions(code),
    ...idleTests(code),
    ...ruleHits(code, "doubt", DOUBTS),
    ...code.comments
      .filter((comment) => code.source.textOf(comment).startsWith("//go:linkname"))
      .map(
        ({ from }): Hit => ({
          code: "doubt",
          from,
          key: "linkname",
          message: "`go:linkname` reaches into another package.",
        }),
      ),
  ];
}

const lineOf = ({ text, from }: Found): string => normalised(lineAround(text, from));

/** How a hit is recognised as an old one: unchanged, moved to another file, or on a line that was edited. */
const IDENTITIES: readonly ((hit: Found) => readonly string[])[] = [
  (hit) => [hit.path, lineOf(hit)],
  (hit) => [lineOf(hit)],
  (hit) => [hit.path],
  () => [],
];

/** The hits of `after` that have no counterpart in `before`. */
function added(before: readonly Found[], after: readonly Found[]): Found[] {
  let [olds, news] = [[...before], [...after]];
  for (const identity of IDENTITIES) {
    const idOf = (hit: Found): string => JSON.stringify([hit.code, hit.key, ...identity(hit)]);
    const waiting = new Map<string, Found[]>();
    for (const old of olds) {
      const id = idOf(old);
      waiting.set(id, waiting.get(id) ?? []);
      waiting.get(id)?.push(old);
    }
    news = news.filter((hit) => waiting.get(idOf(hit))?.pop() === undefined);
    olds = [...waiting.values()].flat();
  }
  return news;
}

/** Others' code and a tool's output are not the author's doing, but they run all the same. */
const isGenerated = ({ path, text }: Found): boolean =>
  /(?:^|\/)(?:vendor|third_party|testdata|fixtures?|__fixtures__)\/|\.min\.js$/.test(path) ||
  /^\/\/ Code generated .* DO NOT EDIT|@generated/m.test(text.slice(0, 500));

/** Looks for suspicious patterns in what a change adds. Code that was only moved or reformatted raises nothing. */
export async function scanChanges({ changes, failing, isTest }: ScanOptions): Promise<Scan> {
  const examples = await readExamples(failing);
  const [before, after, compared]: [Found[][], Found[][], Found[][]] = [[], [], []];
  for (const change of changes) {
    const { path } = change;
    const read = async (text: string | undefined, into: Found[][]): Promise<Code | undefined> => {
      if (text === undefined) return undefined;
      const code = await readCode(path, text, isTest(path));
      const byLine = (): Hit[] => [
        ...suppressionsByLine(path, text),
        ...specialRows(path, text, isTest(path) ? [] : examples),
      ];
      const hits = code ? hitsIn(code, examples) : byLine();
      into.push(hits.map((hit) => ({ ...hit, path, text: code?.source.text ?? text })));
      return code;
    };
    const [old, code] = [await read(change.before, before), await read(change.after, after)];
    if (!code) continue;
    const hits = [...fixedFunctions(old, code, examples), ...(old ? bareCasts(old, code) : [])];
    compared.push(hits.map((hit) => ({ ...hit, path, text: code.source.text })));
  }
  const hits = [...compared.flat(), ...added(before.flat(), after.flat())];
  const concerns = hits.filter((hit) => hit.code !== "doubt" && !(hit.code === "suppression" && isGenerated(hit)));
  const doubts = findingsOf(hits.filter(({ code }) => DOUBTFUL.includes(code)));
  return { concerns: findingsOf(concerns), doubts: [...new Set(doubts.map(describeFinding))].slice(0, MOST_DOUBTS) };
}

/** One for each line and kind, and a few of each kind for each file. */
function findingsOf(hits: readonly Found[]): Finding[] {
  const lines = new Map<string, number[]>();
  return hits.flatMap(({ code, path, text, from, message }) => {
    const seen = lines.get(`${code} ${path}`) ?? [];
    if (seen.length >= MOST_OF_A_KIND_IN_A_FILE) return [];
    const line = text.slice(0, from).split("\n").length;
    if (seen.includes(line)) return [];
    lines.set(`${code} ${path}`, [...seen, line]);
    return [{ code, path, line, message }];
  });
}
