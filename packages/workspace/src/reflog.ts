import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@dogged/system";
import { z } from "zod";
import { gitLines, gitLog, headOf } from "./git.js";
import { type GitDirectory, gitDirectoryOf, readLine } from "./git-directory.js";
import { keyOf } from "./store.js";

const askedSchema = z.object({
  /** Absent before the first commit. */
  head: z.string().optional(),
  /** Without a reflog, a commit dated `since` or later counts as made after the mark, unless it is among `known`. */
  since: z.number(),
  known: z.array(z.string()),
});

const markSchema = z.object({
  /** The length of HEAD's reflog: in bytes, or in entries if git was asked. */
  length: z.number().int().nonnegative(),
  /** A digest of its last line, and that line's time in seconds, to find the place again after git expires entries. */
  last: z.string(),
  time: z.number(),
  /** What was being merged, if a merge was under way. */
  merging: z.string().optional(),
  /** Present if there was no reflog file to read: in the reftable format, or with reflogs off. */
  asked: askedSchema.optional(),
});

export const headMarkSchema = markSchema.extend({
  /** The marks of submodules and nested repositories, by folder. */
  nested: z.record(z.string(), markSchema).optional(),
});

/** A point in the history of a checkout's HEAD, as a JSON value. */
export type HeadMark = z.infer<typeof headMarkSchema>;

export interface ReflogEntry {
  /** `undefined` before the first commit. */
  readonly from: string | undefined;
  readonly to: string;
  readonly time: number;
  readonly message: string;
}

/** What has happened to HEAD since a mark. */
export interface History {
  readonly start: string | undefined;
  readonly head: string | undefined;
  readonly entries: readonly ReflogEntry[];
}

type Asked = z.infer<typeof askedSchema>;

const TAIL_BYTES = 8192;
const LINE = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]* (\d+) [+-]\d+(?:\t(.*))?$/s;

const linesOf = (log: string): string[] => log.split("\n").slice(0, -1);
const digestOf = (line = ""): string => keyOf(line.slice(-TAIL_BYTES / 2));

function parseEntry(line: string): ReflogEntry[] {
  const [, from, to, time, message = ""] = LINE.exec(line) ?? [];
  return from && to ? [{ from: /^0+$/.test(from) ? undefined : from, to, time: Number(time), message }] : [];
}

function readTail(path: string): { length: number; tail: string } {
  const fd = openSync(path, "r");
  try {
    const length = fstatSync(fd).size;
    const tail = Buffer.allocUnsafe(Math.min(length, TAIL_BYTES));
    return { length, tail: tail.toString("latin1", 0, readSync(fd, tail, 0, tail.length, length - tail.length)) };
  } finally {
    closeSync(fd);
  }
}

export const mergingIn = (gitDirectory: string): string | undefined => readLine(join(gitDirectory, "MERGE_HEAD"));

/** HEAD's commit, and its reflog, oldest first. Git does not tell where an entry came from. */
async function askReflog(root: string): Promise<{ head: string | undefined; log: Omit<ReflogEntry, "from">[] }> {
  const head = await headOf(root);
  const lines = head ? await gitLog(root, "--walk-reflogs", "--date=unix", "--format=%H %gd %gs", "HEAD") : [];
  const log = lines.reverse().flatMap((line) => {
    const [, to, time, message = ""] = /^(\w+) \S*@\{(\d+)\} (.*)$/s.exec(line) ?? [];
    return to ? [{ to, time: Number(time), message }] : [];
  });
  return { head, log };
}

/** `exists`: the folder is a repository that may have a commit. */
async function askMark(root: string, exists: boolean): Promise<HeadMark> {
  // Git's clock may lag behind ours by a tick.
  const since = Math.floor(Date.now() / 1000) - 1;
  const { head, log } = exists ? await askReflog(root) : { head: undefined, log: [] };
  const last = log.at(-1);
  const known = head && last?.to !== head ? await gitLines(root, ["rev-list", "--all", `--max-age=${since}`]) : [];
  const asked = { ...(head && { head }), since, known };
  return { length: log.length, last: keyOf(last ?? ""), time: last?.time ?? 0, asked };
}

function readMark(gitDirectory: string): HeadMark | undefined {
  if (existsSync(join(gitDirectory, "reftable"))) return undefined;
  const { length = 0, tail = "" } = ifPresent(() => readTail(join(gitDirectory, "logs", "HEAD"))) ?? {};
  const line = linesOf(tail).at(-1) ?? "";
  return tail === "" ? undefined : { length, last: digestOf(line), time: parseEntry(line)[0]?.time ?? 0 };
}

/** In the files back end, a branch with no commit has no file. */
function isUnborn({ own, common }: GitDirectory): boolean {
  const branch = /^ref: (.+)$/.exec(readLine(join(own, "HEAD")) ?? "")?.[1];
  return branch !== undefined && ![branch, "packed-refs", "reftable"].some((name) => existsSync(join(common, name)));
}

async function markRepository(root: string): Promise<HeadMark> {
  const git = gitDirectoryOf(root);
  const merging = git && mergingIn(git.own);
  const mark = (git && readMark(git.own)) ?? (await askMark(root, git !== undefined && !isUnborn(git)));
  return { ...mark, ...(merging && { merging }) };
}

/**
 * Marks where HEAD is now, in the root and in the `repositories` inside it (root-relative folders); `undefined` if
 * there is no repository at all. Starts no process where git keeps HEAD's reflog in a file.
 */
export async function markHead(root: string, repositories: readonly string[] = []): Promise<HeadMark | undefined> {
  if (repositories.length === 0) return gitDirectoryOf(root) && markRepository(root);
  const nested: [string, HeadMark][] = [];
  for (const folder of repositories) nested.push([folder, await markRepository(join(root, folder))]);
  return { ...(await markRepository(root)), nested: Object.fromEntries(nested) };
}

function readEntries(gitDirectory: string, mark: HeadMark): ReflogEntry[] {
  const log = ifPresent(() => readFileSync(join(gitDirectory, "logs", "HEAD"), "latin1")) ?? "";
  const earlier = log.slice(Math.max(0, mark.length - TAIL_BYTES), mark.length);
  if (log.length >= mark.length && digestOf(linesOf(earlier).at(-1)) === mark.last) {
    return linesOf(log.slice(mark.length)).flatMap(parseEntry);
  }
  const lines = linesOf(log);
  const marked = lines.findLastIndex((line) => digestOf(line) === mark.last);
  const entries = lines.slice(marked + 1).flatMap(parseEntry);
  return marked === -1 ? entries.filter(({ time }) => time >= mark.time) : entries;
}

/** What a reflog would have said, as far as the commits tell: which of them are new, and that HEAD moved. */
async function inferEntries(root: string, { head: start, since, known }: Asked, head: string): Promise<ReflogEntry[]> {
  const format = "--format=%H %at %P";
  const [old = ""] = start ? await gitLog(root, format, "--max-count=1", start) : [];
  const made = (await gitLog(root, format, "--all", `--max-age=${since}`)).flatMap((line): ReflogEntry[] => {
    const [to = ""] = line.split(" ", 1);
    if (to === start || known.includes(to)) return [];
    // An amended commit keeps the author's date and the parents.
    const amends = line.slice(to.length) === old.slice(to.length);
    return [{ from: start, to, time: since, message: amends ? "commit (amend):" : "commit:" }];
  });
  return [...made, { from: start, to: head, time: since, message: "" }];
}

async function askHistory(root: string, mark: HeadMark, asked: Asked): Promise<History> {
  const start = asked.head;
  const { head, log } = await askReflog(root);
  if (head && head !== start && log.at(-1)?.to !== head) {
    return { start, head, entries: await inferEntries(root, asked, head) };
  }
  const isMarked = (entry: object | undefined): boolean => keyOf(entry ?? "") === mark.last;
  const marked = isMarked(log[mark.length - 1]) ? mark.length - 1 : log.findLastIndex(isMarked);
  const later = marked === -1 ? log.filter(({ time }) => time >= mark.time) : log.slice(marked + 1);
  return { start, head, entries: later.map((entry, at) => ({ ...entry, from: later[at - 1]?.to ?? start })) };
}

export async function historySince(root: string, gitDirectory: string, mark: HeadMark): Promise<History> {
  if (mark.asked) return askHistory(root, mark, mark.asked);
  const entries = readEntries(gitDirectory, mark);
  return { start: entries[0]?.from, head: entries.at(-1)?.to, entries };
}
