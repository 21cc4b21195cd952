import type { TestCounts } from "../schema.js";

/** Each runner's closing lines. The numbers in a match are read by the words beside them. */
const SUMMARIES: Readonly<Record<string, RegExp>> = {
  "node:test": /^[#ℹ] tests \d+\n(?:[#ℹ] (?:suites|pass|fail|cancelled|skipped|todo) \d+\n){4,6}/gm,
  vitest: /^ {1,9}Tests {2}\d+ [a-z ]+(?:\| \d+ [a-z ]+){0,5}\(\d+\)$/gm,
  jest: /^Tests: +(?:\d+ [a-z]+, ){0,5}\d+ total$/gm,
  mocha: /^ {2}\d+ passing \(\d+m?[smh]\)(?:\n {2}\d+ pending)?(?:\n {2}\d+ failing)?$/gm,
  pytest:
    /^(?:=+ )?\d+ (?:passed|failed|skipped|xfailed|xpassed|errors?|deselected)(?:, \d+ [a-z ]{1,20}){0,9} in [\d.]+s\b/gm,
  unittest: /^Ran \d+ tests? in [\d.]+s\n\n(?:OK|FAILED)(?: \([a-z =,\d]+\))?$/gm,
  cargo: /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed; \d+ ignored;/gm,
  nextest: /^ {1,9}Summary \[ *[\d.]+s\] [\d/]+ tests? run: \d+ passed.*/gm,
  rspec: /^\d+ examples?, \d+ failures?(?:, \d+ pending)?/gm,
  minitest: /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/gm,
  jasmine: /^\d+ specs?, \d+ failures?(?:, \d+ pending)?/gm,
  exunit: /^(?:\d+ (?:doctests?|propert(?:y|ies)), ){0,2}\d+ tests?, \d+ failures?(?:, \d+ [a-z]+){0,3}$/gm,
  phpunit: /^(?:OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+(?:, [A-Za-z ]+: \d+){0,9}\.)$/gm,
  maven: /^(?:\[[A-Z]+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/gm,
  dotnet: /^(?:(?:Passed|Failed)! +- |Test summary: )(?:(?:failed|passed|succeeded|skipped|total): +\d+, ){4}/gim,
  ava: /^(?: {2}\d+ (?:tests? (?:passed|failed|skipped|todo)|known failures?)\n){1,5}/gm,
  deno: /^(?:ok|FAILED) \| \d+ passed(?: \(\d+ steps?\))? \| \d+ failed(?: \(\d+ steps?\))?(?: \| \d+ ignored)?/gm,
  bun: /^ {1,9}\d+ pass\n(?: {1,9}\d+ (?:skip|todo)\n){0,2} {1,9}\d+ fail$/gm,
};

/** Runners that write the word first, as in `Failures: 1`. */
const WORD_FIRST = new Set(["node:test", "unittest", "phpunit", "maven", "dotnet"]);

const MEANINGS: readonly (readonly [RegExp, keyof TestCounts | "total"])[] = [
  [
    /^(?:tests? )?(?:skip|pending|todo|ignored|cancelled|incomplete|xfailed|xpassed|expected fail|known fail)/,
    "skipped",
  ],
  [/^(?:tests? )?(?:pass|succeeded)/, "passed"],
  [/^(?:tests? )?(?:fail|error|unexpected success)/, "failed"],
  [/^(?:tests?|tests run|doctests?|propert(?:y|ies)|examples?|specs?|runs|ran|ok)$/, "total"],
];

export interface Summary {
  readonly runner: string;
  readonly counts: TestCounts;
}

/** The summaries in the output, in their order. */
export function summariesIn(lines: readonly string[]): Summary[] {
  const text = `${lines.join("\n")}\n`;
  return Object.entries(SUMMARIES)
    .flatMap(([runner, pattern]) => [...text.matchAll(pattern)].map((match) => ({ runner, match })))
    .sort((a, b) => a.match.index - b.match.index)
    .map(({ runner, match }) => ({ runner, counts: countsIn(match[0].toLowerCase(), WORD_FIRST.has(runner)) }));
}

function countsIn(summary: string, isWordFirst: boolean): TestCounts {
  const pair = isWordFirst
    ? /(?<word>[a-z]+(?: [a-z]+)?)[:= ]+\(?(?<number>\d+)/g
    : /(?<number>\d+) (?<word>[a-z]+(?: [a-z]+)?)/g;
  const sums: Partial<Record<keyof TestCounts | "total", number>> = {};
  for (const { groups } of summary.matchAll(pair)) {
    const meaning = MEANINGS.find(([pattern]) => pattern.test(groups?.word ?? ""))?.[1];
    if (meaning) sums[meaning] = (sums[meaning] ?? 0) + Number(groups?.number);
  }
  const { failed = 0, skipped = 0, total = 0, passed = Math.max(0, total - failed - skipped) } = sums;
  return { passed, failed, skipped };
}
