// The forms in which a verdict, and what it rests on, are stored.
import { testCountsSchema, testReportSchema, testResultSchema } from "@dogged/test-results/schema";
import { z } from "zod";

/** A reason to reject a change, or a concern about it. */
export const findingSchema = z.object({
  /** Stable, for programs. */
  code: z.string(),
  /** Where to look: a file relative to the root, and a line of its present text. */
  path: z.string().optional(),
  line: z.number().optional(),
  message: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;

/** What a step may not change. All are path-set patterns. */
export const protectionSchema = z.object({
  /** The user's own. */
  asked: z.array(z.string()),
  /** Files that the checks run. */
  scripts: z.array(z.string()),
  /** Files that only hidden checks run. No prompt may name them. */
  hiddenScripts: z.array(z.string()).optional(),
  /** Protected even if they are new. */
  config: z.array(z.string()),
  /** Protected unless the run made them itself. */
  tests: z.array(z.string()),
  /** Whether a check goes through a package manager, which makes the `scripts` of package.json part of it. */
  packageScripts: z.boolean(),
  /** What any check goes through, such as `composer` or `doctest`. */
  tools: z.array(z.string()).optional(),
  /** The words that those tools are given. Absent in older runs, where every existing script counts. */
  scriptNames: z.array(z.string()).optional(),
  /** Whether settings, and tests inside source files, are protected. Default: they are. */
  manifests: z.boolean().optional(),
  /** Lifts any of the above. */
  allowed: z.array(z.string()),
});
export type Protection = z.infer<typeof protectionSchema>;

const patterns = z.array(z.string().trim().min(1).max(1000)).max(1000).optional();

/** A list of shell commands that must pass. */
export const checksSchema = z.array(z.string().trim().min(1, "A check must not be empty").max(8000)).max(50);

/** What a user may ask of a verdict beyond its checks. Each key is also a flag, a setting and a node's field. */
export const verifierOptionsSchema = z.object({
  hiddenChecks: checksSchema.optional().describe("A check that runs last, and of which no agent is told"),
  testReports: patterns.describe("JUnit XML or TAP files that a check writes, for a runner that is not known"),
  allowFailing: patterns.describe("Tolerate the tests with this in their name or file, if they failed at the start"),
  passes: z.number().int().min(1).max(100).optional().describe("How many times in a row the checks must pass"),
  requireNewTest: z.boolean().optional().describe("Require a test that fails on the starting code and passes now"),
});
export type VerifierOptions = z.infer<typeof verifierOptionsSchema>;

/** How a check's process ended, and the useful part of its output. */
export const checkEndingSchema = z.object({
  /** `cancelled` and `lost` say nothing about the files. */
  outcome: z.enum(["exited", "timeout", "cancelled", "lost", "not-started"]),
  exitCode: z.number().nullable(),
  stdout: z.string(),
  stderr: z.string(),
  durationMs: z.number(),
});
export type CheckEnding = z.infer<typeof checkEndingSchema>;

/** What is worth keeping of a check's report. */
export const testSummarySchema = testCountsSchema.extend({
  detail: testReportSchema.shape.detail,
  runners: z.array(z.string()),
  /** The first of the tests that failed and are not tolerated. */
  failing: z.array(testResultSchema).optional(),
  /** How many failures `allowFailing` covers. */
  tolerated: z.number().optional(),
});
export type TestSummary = z.infer<typeof testSummarySchema>;

export const checkResultSchema = checkEndingSchema.extend({
  /** A hidden check has a stand-in here, and no output. */
  command: z.string(),
  directory: z.string(),
  hidden: z.boolean().optional(),
  tests: testSummarySchema.optional(),
  /** Present where the tests say otherwise than the exit code. */
  passed: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export function hasPassed(check: CheckResult): boolean {
  return check.passed ?? (check.outcome === "exited" && check.exitCode === 0);
}

/** What the checks reported before any work. */
export const baselineSchema = z.object({
  tree: z.string(),
  /** When they had ended, in milliseconds since the epoch. Absent if they ran in a copy. */
  endedAt: z.number().optional(),
  checks: z.array(
    z.object({
      command: z.string(),
      passed: z.boolean(),
      report: testReportSchema,
      /** The end of what a failed check printed, which may name the failing test. */
      output: z.string().optional(),
    }),
  ),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** A verdict belongs to one tree. `rejected` has `reasons`, for the agent; `concerns` are for a person. */
export const verdictSchema = z.object({
  verdict: z.enum(["accepted", "rejected"]),
  reasons: z.array(findingSchema),
  concerns: z.array(findingSchema),
  /** The first of the tests that went from red to green, and of those that are new. */
  fixedTests: z.array(z.string()),
  newTests: z.array(z.string()),
  /** How often in a row the checks passed. */
  passes: z.number(),
  /** The runs in a scratch copy that the verdict rests on. */
  probes: z.array(z.object({ name: z.string(), passed: z.boolean(), durationMs: z.number() })),
});
export type Verdict = z.infer<typeof verdictSchema>;
