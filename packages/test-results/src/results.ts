import { basename } from "node:path";
import { pathToFileURL } from "node:url";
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

/** The first line of `file` that a stack trace names. */
export function lineIn(stack: string, file: string): number | undefined {
  for (const spelling of new Set([file, pathToFileURL(`/${file}`).pathname.slice(1), basename(file)])) {
    for (let at = stack.indexOf(spelling); at >= 0; at = stack.indexOf(spelling, at + 1)) {
      const end = at + spelling.length;
      const line = /^(?::|", line )(\d+)/.exec(stack.slice(end, end + 20))?.[1];
      if (line && !/[\w.-]/.test(stack[at - 1] ?? "")) return Number(line);
    }
  }
  return undefined;
}

/** Nothing, if it is not JSON. */
export function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
