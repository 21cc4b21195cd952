import { join } from "node:path";
import { z } from "zod";
import { entriesOf, type Project, textOf } from "./project.js";
import { type Findings, jsonOf, lineIn } from "./results.js";
import { type TestResult, testResultSchema } from "./schema.js";

const beginningSchema = z.object({ runner: z.string() });

/** A line that a hook wrote. A later one with the same `id` replaces it. */
const entrySchema = testResultSchema.omit({ name: true }).extend({
  id: z.string().optional(),
  names: z.array(z.coerce.string()),
  /** Where it failed, the innermost first: as data, or as the runner's text. */
  frames: z.array(z.object({ file: z.string(), line: z.number().nullish() })).optional(),
  stack: z.string().optional(),
});
type Entry = z.infer<typeof entrySchema>;

/** What the hooks wrote into `directory`. */
export function readRecorded(directory: string, project: Project): Findings {
  const found: Findings = { runners: [], tests: [], problems: [] };
  for (const { name } of entriesOf(directory)) {
    if (name !== "problems.txt" && !name.startsWith("run-")) continue;
    // What follows the last line break was cut off by a kill.
    const lines = (textOf(join(directory, name)) ?? "").split("\n").slice(0, -1);
    if (name === "problems.txt") found.problems.push(...[...new Set(lines)].slice(0, 5));
    else readRun(lines, project, found);
  }
  return found;
}

function readRun([first = "", ...lines]: string[], project: Project, found: Findings): void {
  const runner = beginningSchema.safeParse(jsonOf(first)).data?.runner;
  if (runner === undefined) return;
  found.runners.push(runner);
  const entries = new Map<string | number, Entry>();
  for (const [index, line] of lines.entries()) {
    const entry = entrySchema.safeParse(jsonOf(line)).data;
    if (entry) entries.set(entry.id ?? index, entry);
    else found.problems.push(`A result of ${runner} could not be read.`);
  }
  for (const entry of entries.values()) found.tests.push(resultOf(entry, project));
}

function resultOf(entry: Entry, project: Project): TestResult {
  const file = entry.file && project.relative(entry.file);
  const name = entry.names.join(" > ") || file || "(all tests)";
  if (entry.status !== "failed" || !file) return { ...entry, name, file };
  const frame = entry.frames?.find((candidate) => project.relative(candidate.file) === file);
  return { ...entry, name, file, line: frame?.line ?? lineIn(entry.stack ?? "", file) ?? entry.line };
}
