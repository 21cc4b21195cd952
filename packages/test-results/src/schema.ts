import { z } from "zod";

/** One test, as its runner reported it. */
export const testResultSchema = z.object({
  /** With the names of its suites, joined by ` > `. It holds no line number, duration or path of this checkout. */
  name: z.string(),
  /** Relative to the root, where the runner tells it. */
  file: z.string().optional(),
  /** What holds it, where that is not a file: a Go package or a Cargo target. */
  unit: z.string().optional(),
  /** `skipped` covers to-do and cancelled tests. `expected-failure`: it is marked so that its failure fails nothing. */
  status: z.enum(["passed", "failed", "skipped", "expected-failure"]),
  /** It stands for a whole file or unit: one that did not load or compile, or that ran and declared no test. */
  whole: z.boolean().optional(),
  /** It failed only because a subtest did, which is listed too. */
  inherited: z.boolean().optional(),
  /** For a failed test: the line of `file` at which it failed, and the start of what was said. */
  line: z.number().optional(),
  message: z.string().optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const testCountsSchema = z.object({ passed: z.number(), failed: z.number(), skipped: z.number() });
export type TestCounts = z.infer<typeof testCountsSchema>;

/** What one run of a command said about its tests. */
export const testReportSchema = z.object({
  /** How much is known: each test by name, only how many there were, or nothing but the command's exit code. */
  detail: z.enum(["tests", "counts", "exit-code"]),
  /** Such as `vitest`, or `junit` for a report file. A runner that began and reported nothing is listed too. */
  runners: z.array(z.string()),
  /** Empty unless `detail` is `tests`. Two tests may have the same name. */
  tests: z.array(testResultSchema),
  /** All zero if `detail` is `exit-code`. An expected failure counts as skipped. */
  counts: testCountsSchema,
  /** Why it says less than it could, such as a report file that cannot be parsed. */
  problems: z.array(z.string()).optional(),
});
export type TestReport = z.infer<typeof testReportSchema>;
