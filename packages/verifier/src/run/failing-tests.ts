import { posix } from "node:path";
import type { TestResult } from "@dogged/test-results";
import type { Snapshots } from "@dogged/workspace";
import type { FailingTest } from "../assertions/tests.js";
import { failedIn } from "../decide/compare-tests.js";
import { isTestPath } from "../protection/index.js";
import type { Baseline } from "../schema.js";
import { languageOf } from "../syntax.js";
import { textIn } from "./read-work.js";

/** A test that failed at the start, with the check that ran it. */
export interface RedTest extends FailingTest {
  readonly check: number;
  /** Absent where the check named no tests. */
  readonly result?: TestResult | undefined;
}

export type Start = Baseline["checks"][number];

const MOST_TESTS = 200;

/** The test files that a check's command or output names, with the line where one is given. */
async function namedBy(snapshots: Snapshots, tree: string, { command, output = "" }: Start): Promise<Place[]> {
  const said = `${output}\n${command}`;
  const words = new Set(said.split(/[\s/\\:'"(),[\]]+/));
  const files = (await snapshots.list(tree)).filter(
    (path) => words.has(posix.basename(path)) && languageOf(path) && isTestPath(path),
  );
  const exact = files.filter((path) => said.includes(path));
  return (exact.length > 0 ? exact : files).map((file) => {
    const after = said.split(posix.basename(file)).slice(1);
    const line = after.map((rest) => /^(?::|", line )(\d+)/.exec(rest)?.[1]).find(Boolean);
    return { file, line: line === undefined ? undefined : Number(line) };
  });
}

type Place = Pick<TestResult, "file" | "line"> & { readonly result?: TestResult };

/** The tests that failed on `tree`, as far as their files are known. */
export async function redTests(snapshots: Snapshots, tree: string, starts: readonly Start[]): Promise<RedTest[]> {
  const found: RedTest[] = [];
  for (const [check, start] of starts.entries()) {
    if (start.passed) continue;
    const reported = failedIn(start.report)
      .filter(({ inherited }) => !inherited)
      .map((result): Place => ({ ...result, result }));
    const places = start.report.detail === "tests" ? reported : await namedBy(snapshots, tree, start);
    for (const { file: path, line, result } of places.slice(0, MOST_TESTS)) {
      const text = path === undefined || path.startsWith("../") ? undefined : await textIn(snapshots, tree, path);
      const name = result?.whole ? undefined : result?.name;
      if (path !== undefined && text !== undefined) found.push({ check, path, text, name, line, result });
    }
  }
  return found;
}
