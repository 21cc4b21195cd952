import { clip, plainText } from "@dogged/text";
import type { TestCounts, TestResult } from "./schema.js";

/** What one source of results holds. */
export interface Findings {
  readonly runners: string[];
  readonly tests: TestResult[];
  readonly problems: string[];
}

const MESSAGE_LENGTH = 1500;

/** The same for a test in every run and in every copy of the project. Two tests may share one. */
export function testKey(test: TestResult): string {
  // Where there is a unit, the file is found by a search, which may succeed in one run only.
  return JSON.stringify([test.unit ?? test.file ?? "", test.name]);
}

export function countTests(tests: readonly TestResult[]): TestCounts {
  const passed = tests.filter(({ status }) => status === "passed").length;
  const failed = tests.filter(({ status }) => status === "failed").length;
  return { passed, failed, skipped: tests.length - passed - failed };
}

/** Without empty fields, and with a short plain message if it failed. */
export function tidy({ name, file, unit, status, whole, inherited, line, message }: TestResult): TestResult {
  const failed = status === "failed";
  const said = failed && clip(plainText(message ?? "").trim(), MESSAGE_LENGTH);
  return {
    name,
    ...(file && { file }),
    ...(unit && { unit }),
    status,
    ...(whole && { whole }),
    ...(failed && inherited && { inherited }),
    ...(failed && line ? { line } : {}),
    ...(said && { message: said }),
  };
}
