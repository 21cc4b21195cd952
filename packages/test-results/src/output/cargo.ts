import { join } from "node:path";
import { foldersWith, type Project, textOf } from "../project.js";
import type { TestResult } from "../schema.js";
import type { Output } from "./streams.js";

const TARGET = /^ +Running (?:unittests )?(.+\.rs) \(.*[/\\]([\w-]+)-[0-9a-f]{16}(?:\.exe)?\)$/;
const DOC_TARGET = /^ +Doc-tests (\S+)$/;
const OPENING = /^running (\d+) tests?$/;
const CLOSING = /^test result: (?:ok|FAILED)\. \d+ passed; (\d+) failed; \d+ ignored;/;
const TEST = /(?:^|\W)test (\S+(?: - .{1,400}?)?) \.\.\. ?(ok|FAILED|ignored)?/;
const DOC_TEST = /^(.+\.(?:rs|md)) - .*\(line (\d+)\)/;
const NOT_COMPILED = /^error: could not compile `([\w-]+)` \((lib test|test "[^"]+"|bin "[^"]+" test)\)/;
const DOC_UNIT = "doc-tests";

/** The lines of one test program, without those of programs that its tests started. */
interface Block {
  readonly planned: number;
  readonly lines: string[];
  /** Absent if the program ended before its summary. */
  readonly failed?: number;
}

/** The results in the output of `cargo test`. A unit is a target's name and its first file, as in `calc (src/lib.rs)`. */
export function parseCargo({ stdout, stderr }: Output, project: Project): TestResult[] {
  const { blocks, between } = blocksOf(stdout);
  const log = [...between, ...stderr];
  if (blocks.length === 0) return compileFailures(log);
  // Where the two streams were merged, a target can be named before the one before it has ended.
  const all = [...stdout, ...stderr];
  const units = unitsOf(blocks, log) ?? unitsOf(blocks, all) ?? unitsOf(blocks, withoutOwnHarnesses(all, project));
  const crashes = log.filter((line) => /^ +process didn't exit successfully: /.test(line));
  const results = blocks.flatMap((block, index) => blockResults(block, units?.[index], crashes));
  // With `--quiet` there are only dots.
  return results.some(({ whole }) => !whole) || units ? results : [];
}

function blocksOf(lines: readonly string[]): { blocks: Block[]; between: string[] } {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (OPENING.test(line)) open.push(index);
    else if (CLOSING.test(line)) ends.set(open.pop() ?? -1, index);
  }
  const blocks: Block[] = [];
  const between: string[] = [];
  for (let index = 0; index < lines.length; index++) {
    const planned = OPENING.exec(lines[index] ?? "")?.[1];
    if (planned === undefined) {
      between.push(lines[index] ?? "");
      if (blocks.at(-1)?.failed === undefined) blocks.at(-1)?.lines.push(lines[index] ?? "");
      continue;
    }
    const own: string[] = [];
    const end = ends.get(index);
    while (end !== undefined && ++index < end) {
      if (ends.has(index)) index = ends.get(index) ?? index;
      else own.push(lines[index] ?? "");
    }
    const failed = end === undefined ? undefined : Number(CLOSING.exec(lines[end] ?? "")?.[1]);
    blocks.push({ planned: Number(planned), lines: own, failed });
  }
  return { blocks, between };
}

/** Cargo names the targets on the other stream, in the same order. Nothing, unless they pair up. */
function unitsOf(blocks: readonly Block[], log: readonly string[]): string[] | undefined {
  const isDoc = (block: Block | undefined): boolean => !!block?.lines.some((line) => DOC_TEST.test(line));
  const units: string[] = [];
  for (const line of log) {
    const [, file, name] = TARGET.exec(line) ?? [];
    if (file) units.push(`${name} (${file})`);
    if (!DOC_TARGET.test(line)) continue;
    units.push(DOC_UNIT);
    // Since the edition of 2024, one crate's examples can run as two programs.
    while (isDoc(blocks[units.length])) units.push(DOC_UNIT);
  }
  return units.length === blocks.length ? units : undefined;
}

/** A target with `harness = false` is named like any other, and prints what it likes. */
function withoutOwnHarnesses(log: readonly string[], project: Project): string[] {
  const names = foldersWith("Cargo.toml", project)
    .flatMap((folder) => textOf(join(folder, "Cargo.toml"))?.split(/^\[/m) ?? [])
    .filter((table) => /^harness *= *false/m.test(table))
    .map((table) => /^name *= *["']([\w-]+)/m.exec(table)?.[1]?.replaceAll("-", "_"));
  return log.filter((line) => !names.includes(TARGET.exec(line)?.[2] ?? ""));
}

function blockResults({ planned, lines, failed }: Block, unit: string | undefined, crashes: string[]): TestResult[] {
  // The list before the summary is the last word on what failed: a test can print anything before it.
  const list = failed ? lines.slice(lines.lastIndexOf("failures:") + 1) : [];
  const failures = new Set(list.filter((line) => line.startsWith("    ")).map((line) => line.trim()));
  const messages = messagesOf(lines);
  const details = lines.findIndex((line) => line === "successes:" || (line === "failures:" && failed));
  const tests = new Map<string, TestResult>();
  for (const line of details < 0 ? lines : lines.slice(0, details)) {
    const [, title, word] = TEST.exec(line) ?? [];
    if (!title || line.includes(" ... bench:")) continue;
    // The mode stays in the name, since a test that now should panic is another test.
    const bare = title.replace(/ - (should panic|compile fail|compile)$/, "");
    const hasFailed = failed === undefined ? word === "FAILED" : failures.has(bare) || failures.has(title);
    if (!hasFailed && (word === "FAILED" || (!word && failed === undefined))) continue;
    const status = hasFailed ? "failed" : word === "ignored" ? "skipped" : "passed";
    const [, file, at] = DOC_TEST.exec(title) ?? [];
    const place = file ? { unit: DOC_UNIT, file, line: Number(at) } : { unit };
    tests.set(title, { name: title.replace(/ \(line \d+\)/, ""), ...place, status, message: messages.get(bare) });
  }
  const results = [...tests.values()];
  const program = `${unit?.split(" ")[0]}-`;
  const crash = failed === undefined ? crashes.find((line) => line.includes(program)) : undefined;
  if (unit && crash) results.push({ name: unit, unit, status: "failed", whole: true, message: crash });
  else if (unit && unit !== DOC_UNIT && planned === 0)
    results.push({ name: unit, unit, status: "passed", whole: true });
  return results;
}

function messagesOf(lines: readonly string[]): Map<string, string> {
  const messages = new Map<string, string>();
  let name: string | undefined;
  for (const line of lines) {
    const header = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (header || line === "failures:" || line === "stack backtrace:") name = header;
    else if (name && !line.startsWith("note: run with ")) {
      // What the test printed before its panic would push the reason out of a short message.
      const isPanic = /^thread '.*panicked at /.test(line);
      messages.set(
        name,
        isPanic ? line.replace(/^thread '.*?' (\(\d+\) )?/, "") : `${messages.get(name) ?? ""}\n${line}`,
      );
    }
  }
  return messages;
}

function compileFailures(log: readonly string[]): TestResult[] {
  // `cargo check` and Clippy compile tests without meaning to run them.
  if (log.some((line) => /^ +Checking \S+ v\d/.test(line))) return [];
  const units = new Set(log.flatMap((line) => NOT_COMPILED.exec(line)?.slice(1, 3).join(": ") ?? []));
  const first = log.findIndex((line) => /^error[[:]/.test(line));
  const message = log.slice(first, first + 40).join("\n");
  return [...units].map((unit) => ({ name: unit, unit, status: "failed", whole: true, message }));
}
