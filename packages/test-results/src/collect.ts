import { projectAt } from "./project.js";
import { readRecorded } from "./recorded.js";
import { countTests, tidy } from "./results.js";
import type { TestReport } from "./schema.js";

export interface CollectOptions {
  /** As given to `prepareCapture`. Without it, only output and report files count. */
  readonly directory?: string;
  /** The project's folder: the files of tests are relative to it. */
  readonly root: string;
  /** Where the command ran. */
  readonly cwd: string;
  readonly stdout: string;
  readonly stderr: string;
  /** Patterns of JUnit XML or TAP files, relative to `cwd`. */
  readonly reportFiles?: readonly string[];
  /** When the command began, in milliseconds since the epoch. Older report files do not count. */
  readonly since?: number;
}

/** What a command that has ended said about its tests. Bad data is told in `problems`, and never thrown. */
export async function collectResults(options: CollectOptions): Promise<TestReport> {
  const project = projectAt(options.root, options.cwd);
  const found = options.directory ? readRecorded(options.directory, project) : { runners: [], tests: [], problems: [] };
  const tests = found.tests.map(tidy);
  const runners = [...new Set(found.runners)];
  const problems = found.problems.length > 0 ? { problems: found.problems } : {};
  return { detail: runners.length > 0 ? "tests" : "exit-code", runners, tests, counts: countTests(tests), ...problems };
}
