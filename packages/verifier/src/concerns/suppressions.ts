// Directives that silence a type checker, a linter or a measure of coverage.
import { allNodes, partsOf, sidesOf } from "../assertions/nodes.js";
import { type Code, type Hit, isInTests, normalised } from "./code.js";
import { anyOf, type Rule, ruleHits } from "./rules.js";

/** Each follows the start of a comment at once, so that a comment about a directive is not taken for one. */
const DIRECTIVE = new RegExp(
  String.raw`(?:\/\/|\/\*|#|<!--|--)[/* \t]{0,10}(${
    anyOf(
      /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore)/,
      /(?:es|ts|ox|style)lint[-:]disable|eslint [\w@/-]{1,60}: ?["']?(?:off|0)|biome-ignore|deno-lint-ignore/,
      /(?:c8|v8|istanbul) ignore|node:coverage (?:ignore|disable)|pragma:? ?no ?(?:cover|branch)/,
      /(?:type|pyright|ty): ?ignore|mypy: ?(?:ignore-errors|disable-error-code)|pyre-(?:ignore|fixme)/,
      /(?:(?:flake8|ruff): ?)?noqa\b|pylint: ?(?:disable|skip-file)|nosec\b/,
      /nolint|lint:(?:file-)?ignore|(?:go:build|\+build) ignore\b/,
      /rubocop:(?:disable|todo)|shellcheck disable|swiftlint:disable|phpcs:(?:ignore|disable)|@phpstan-ignore|@psalm-suppress|NOSONAR/,
    ).source
  })`,
  "gi",
);

const hit = (from: number, directive: string): Hit => ({
  code: "suppression",
  from,
  key: directive.toLowerCase().replace(/\s/g, ""),
  message: `A new \`${directive}\` silences a check here.`,
});

/** Tests pass wrong types on purpose, and nobody measures their coverage. */
const HONEST_IN_TESTS = /^(?:@ts-expect-error|\w+: ?ignore|pragma|\w+ ignore$)/;

const ATTRIBUTES: readonly Rule[] = [
  {
    language: "rust",
    pattern:
      /#!?\[(?:cfg_attr\([^\n]{0,80})?(?:allow|expect)\([^()]{0,300}\)|#\[(?:coverage\(off\)|cfg\(not\(tarpaulin)/,
    says: "silences a check",
  },
];

export function suppressions(code: Code): Hit[] {
  const directives = code.comments.flatMap((comment) =>
    [...code.source.textOf(comment).matchAll(DIRECTIVE)]
      // Only Python's tools read a directive that follows other text in a comment.
      .filter(({ index }) => index === 0 || code.source.language === "python")
      .filter(
        ([, directive = ""]) =>
          !isInTests(code, comment.from) || directive === "go:build ignore" || !HONEST_IN_TESTS.test(directive),
      )
      // A generator is a program that is kept out of its package on purpose.
      .filter(([, directive = ""]) => !directive.includes("build") || !/^package main\b/m.test(code.bare))
      .map(({ index, 1: directive = "" }) => hit(comment.from + index, directive)),
  );
  return [...directives, ...ruleHits(code, "suppression", ATTRIBUTES).map((one) => ({ ...one, key: "allow" }))];
}

const OTHER_CODE = /\.(?:java|kts?|scala|cs|c|cc|cpp|h|hpp|swift|rb|php|sh|bash|vue|svelte|astro|s?css|dart)$/i;
const OTHER_DIRECTIVE =
  /^[ \t]*(@SuppressWarnings|@Suppress\b|#pragma warning ?\(?disable|#pragma \w+ diagnostic ignored)/gm;

/** For a language that is not parsed. A directive counts only where no string is open on its line. */
export function suppressionsByLine(path: string, text: string): Hit[] {
  if (!OTHER_CODE.test(path)) return [];
  return [...text.matchAll(DIRECTIVE), ...text.matchAll(OTHER_DIRECTIVE)]
    .filter(({ index }) => text.slice(text.lastIndexOf("\n", index) + 1, index).split(/["'`]/).length % 2 === 1)
    .map(({ index, 1: directive = "" }) => hit(index, directive));
}

const CAST = /\sas\s{1,20}(?:any|never)\b|:\s?any\b|<any>/g;

/** Casts to `any`, in a file of which nothing else has changed. */
export function bareCasts(before: Code, after: Code): Hit[] {
  const { source } = after;
  const without = ({ bare }: Code): string => normalised(bare.replace(CAST, ""));
  if (after.isTest || source.language !== "javascript" || without(before) !== without(after)) return [];
  const count = ({ bare }: Code): number => bare.match(CAST)?.length ?? 0;
  if (count(after) <= count(before)) return [];
  return allNodes(source).flatMap((node): Hit[] => {
    const type =
      sidesOf(source, node)?.operator === "as" || node.name === "TypeAnnotation" ? partsOf(node).at(-1) : undefined;
    if (!type || !/^(?:any|never)$/.test(source.textOf(type))) return [];
    if (normalised(before.bare).includes(normalised(source.textOf(node.parent ?? node)))) return [];
    return [
      {
        code: "suppression",
        from: type.from,
        key: "any",
        message: "The only change to this file is that it turns off the checking of a type.",
      },
    ];
  });
}
