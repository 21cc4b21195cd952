import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "@dogged/errors";
import { pathSet } from "@dogged/path-set";
import { ifReadable } from "@dogged/system";
import { parseJUnit } from "./junit.js";
import { linesOf } from "./output/streams.js";
import { filesBelow, type Project, textOf } from "./project.js";
import type { Findings } from "./results.js";
import { isTap, parseTap } from "./tap.js";

/** The clock of files lags behind `Date.now()` by up to a tick of the kernel. */
const TICK_MS = 20;
/** Some file systems keep only even seconds. */
const COARSE_MS = 2000;

export interface Freshness {
  readonly since?: number | undefined;
  /** A file that was written just before the command began. */
  readonly witness?: string | undefined;
}

/** What the report files of this run hold, file by file. */
export async function readReportFiles(
  patterns: readonly string[],
  freshness: Freshness,
  project: Project,
): Promise<Findings[]> {
  const problems: string[] = [];
  const paths = new Set<string>();
  const exclusions = patterns.filter((pattern) => pattern.startsWith("!"));
  for (const pattern of patterns.filter((candidate) => !exclusions.includes(candidate))) {
    try {
      const fresh = matching(pattern, exclusions, project.cwd).filter((path) => isFresh(path, freshness));
      if (fresh.length === 0) problems.push(`No report file that matches ${pattern} was written by this run.`);
      for (const path of fresh) paths.add(path);
    } catch (error) {
      problems.push(`The report files ${pattern} could not be listed. ${messageOf(error)}`);
    }
  }
  const reports = await Promise.all([...paths].map((path) => readReport(path, project)));
  return [...reports, { runners: [], tests: [], problems }];
}

function matching(pattern: string, exclusions: readonly string[], cwd: string): string[] {
  // A path set holds nothing outside its folder, so a pattern that leaves `cwd` gets another.
  const outside = /^(?:\/|(?:\.\.\/)+)/.exec(pattern)?.[0] ?? "";
  const folder = resolve(cwd, outside);
  const set = pathSet([pattern.slice(outside.length), ...exclusions]);
  const enters = (path: string): boolean => !/(^|\/)(node_modules|\.git)$/.test(path) && set.mayContain(path);
  return set.bases
    .flatMap((base) => [base, ...filesBelow(folder, enters, base)])
    .filter((path) => set.has(path))
    .map((path) => join(folder, path));
}

function writtenAt(path: string): number | undefined {
  const stats = ifReadable(() => statSync(path));
  return stats?.isFile() ? stats.mtimeMs : undefined;
}

function isFresh(path: string, { since = 0, witness }: Freshness): boolean {
  const written = writtenAt(path);
  if (written === undefined) return false;
  if (written >= since) return true;
  if (written % 1000 === 0) return written > since - COARSE_MS;
  return written >= since - TICK_MS && written >= ((witness && writtenAt(witness)) || 0);
}

async function readReport(path: string, project: Project): Promise<Findings> {
  const failure = (reason: string): Findings => ({
    runners: [],
    tests: [],
    problems: [`The report file ${project.relative(path)} does not count. ${reason}`],
  });
  try {
    const text = textOf(path) ?? "";
    const isXml = text.trimStart().startsWith("<");
    const tests = isXml ? await parseJUnit(text) : parseTap(text);
    if (!isXml && tests.length === 0 && !isTap(linesOf(text))) return failure("It is neither JUnit XML nor TAP.");
    const located = tests.map((test) => ({ ...test, file: test.file && project.relative(test.file) }));
    return { runners: [isXml ? "junit" : "tap"], tests: located, problems: [] };
  } catch (error) {
    return failure(messageOf(error));
  }
}
