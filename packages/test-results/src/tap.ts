import { linesOf } from "./output/streams.js";
import { tidy } from "./results.js";
import type { TestResult } from "./schema.js";

const POINT = /^( *)(not )?ok(?: +(\d+))?(?: +-)?(?: (.*))?$/;
const PLAN = /^(?:TAP version \d+|1\.\.\d+(?: +#.*)?)$/;
const DIRECTIVE = /(?:^|[^\\])# *(skip|todo)/i;

interface Point {
  readonly depth: number;
  readonly test: TestResult;
}

export function isTap(lines: readonly string[]): boolean {
  return lines.some((line) => PLAN.test(line));
}

/** The tests of a TAP stream. A test point that holds others is a suite, and is listed only if it failed by itself. */
export function parseTap(text: string): TestResult[] {
  const lines = linesOf(text);
  const points: Point[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    if (line.startsWith("Bail out!"))
      points.push({ depth: 0, test: { name: "Bail out", status: "failed", whole: true, message: line } });
    const [, indent, not, number, rest = ""] = POINT.exec(line) ?? [];
    if (indent === undefined || indent.length % 4 !== 0) continue;
    const details = detailsAfter(lines, index, indent);
    index += details.length;
    const title = (rest.split(/(?:^|(?<!\\))# *(?:skip|todo|time=)/i)[0] ?? "").replace(/\\([#\\])/g, "$1").trim();
    const name = title || `test ${number ?? points.length + 1}`;
    const directive = DIRECTIVE.exec(rest)?.[1]?.toLowerCase();
    const status = directive === "todo" && not ? "expected-failure" : directive ? "skipped" : not ? "failed" : "passed";
    const children = points
      .splice(points.findLastIndex(({ depth }) => depth <= indent.length) + 1)
      .map(({ test }) => test);
    const isSuite = children.length > 0 || details.some((detail) => detail.trim() === "type: 'suite'");
    const tests = children.map((child): TestResult => {
      const isExcused = directive && child.status === "failed";
      return { ...child, name: `${name} > ${child.name}`, status: isExcused ? "expected-failure" : child.status };
    });
    if (!isSuite || (status === "failed" && !children.some((child) => child.status === "failed"))) {
      const said = details
        .map((detail) => detail.slice(indent.length + 2))
        .filter((detail) => !/^(---|\.\.\.|duration_ms:.*)$/.test(detail));
      tests.push({ name, status, whole: isSuite, message: said.join("\n") });
    }
    for (const test of tests) points.push({ depth: indent.length, test });
  }
  return points.map(({ test }) => tidy(test));
}

/** The YAML block that follows a test point, or the comments that follow a failed one. */
function detailsAfter(lines: readonly string[], index: number, indent: string): string[] {
  let end = index + 1;
  if (lines[end] === `${indent}  ---`) {
    const isInside = (line: string | undefined): boolean => line === "" || !!line?.startsWith(`${indent}  `);
    while (isInside(lines[end]) && lines[end - 1] !== `${indent}  ...`) end++;
  } else if (lines[index]?.startsWith(`${indent}not`)) {
    while (lines[end]?.startsWith(`${indent}#`) && !lines[end]?.includes("# Subtest")) end++;
  }
  return lines.slice(index + 1, end);
}
