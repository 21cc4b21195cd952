import type { FieldPath } from "@dogged/core";
import { isDoggedError } from "@dogged/errors";
import type { z } from "zod";
import { advice, InvalidWorkflowError, MOST_PROBLEMS, type Problem, quote } from "../file/problem.js";
import { parseAsYaml, type WorkflowSource } from "../file/source.js";

type Issue = z.core.$ZodIssue;

interface Found {
  readonly source: WorkflowSource;
  readonly path: FieldPath;
  readonly message: string;
  readonly excerpt: string | undefined;
}

/** Collects what is wrong, by path. Lines and columns are worked out only at the end. */
export class Problems {
  private readonly found: Found[] = [];
  private readonly placed: Problem[] = [];

  get count(): number {
    return this.found.length + this.placed.length;
  }

  /** Nothing more would be shown, so checking can stop. */
  get full(): boolean {
    return this.count >= MOST_PROBLEMS;
  }

  add(found: Found): void {
    if (!this.full) this.found.push(found);
  }

  addPlaced(problems: readonly Problem[]): void {
    this.placed.push(...problems);
  }

  async throwIfAny(): Promise<void> {
    if (this.count === 0) return;
    const problems = [...this.placed];
    for (const source of new Set(this.found.map((found) => found.source))) {
      const { locate } = await parseAsYaml(source);
      const own = this.found.filter((found) => found.source === source);
      const located = own.map(({ path, message, excerpt }) => locate(path, message, excerpt));
      problems.push(...located.sort((a, b) => a.line - b.line || a.column - b.column));
    }
    const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
    throw new InvalidWorkflowError([...distinct.values()]);
  }
}

export type Report = (at: FieldPath, message: string, excerpt?: string) => void;

/** The value of `parse`, or `undefined` once its refusal has been reported at `at`. */
export function parsedAt<Value>(at: FieldPath, report: Report, parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return void report(at, error.message);
  }
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

/** The keys of the mappings inside fields. */
const INNER_KEYS = ["times", "delay", "setup", "copy", "files", "strict", "required", "default", "description"];

function complaint(issue: Issue): string {
  if (issue.message.startsWith("must ")) return issue.message;
  if (issue.code === "invalid_type") return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value") return `must be ${issue.values.join(" or ")}`;
  if (issue.code === "too_small") return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  return `is not valid: ${issue.message}`;
}

/** The branch of a union that the value was meant for: the one that does not refuse its very type. */
function meantBranch(issue: Issue): Issue[] | undefined {
  if (issue.code !== "invalid_union") return undefined;
  const refusesType = (inner: Issue): boolean =>
    inner.path.length === 0 &&
    (inner.code === "invalid_type" || (inner.code === "invalid_union" && !meantBranch(inner)));
  return issue.errors.find((branch) => !branch.some(refusesType));
}

/** `keys` are those that the outermost mapping may have. */
export function reportIssues(issues: Issue[], keys: readonly string[], report: Report, at: FieldPath = []): void {
  for (const issue of issues) {
    const path = [...at, ...issue.path.map(String)];
    const branch = meantBranch(issue);
    if (branch) reportIssues(branch, keys, report, path);
    else if (issue.code !== "unrecognized_keys") report(path, `\`${path.join(".")}\` ${complaint(issue)}.`);
    else for (const key of issue.keys) report([...path, key], unknownKey(key, path.length > 0 ? INNER_KEYS : keys));
  }
}

export const unknownKey = (key: string, keys: Iterable<string>): string =>
  `Unknown key ${quote(key)}.${advice(key, keys)}`;

export const unknownNode = (id: string, ids: Iterable<string>): string =>
  `There is no node ${quote(id)}.${advice(id, ids)}`;
