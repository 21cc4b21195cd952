// What an edit did to a file among the tests, by the kind of file.
import { posix } from "node:path";
import { tryParseJson } from "@dogged/system";
import { ADDS_NO_TEST, CHANGES_OLD, compareFiles, holdsTest, type TestEdit } from "./additions.js";
import { compareLines, declaresTestByLines } from "./lines.js";
import { descendants } from "./node.js";
import { type Outline, outlineOf } from "./outline.js";
import { CODE } from "./patterns.js";
import { firstChangedLine, isBinary, isSubsequence, onlyPadsEnd, plain } from "./text.js";
import { TEST } from "./vocabulary.js";

const SNAPSHOT_ENTRY = /^(?=exports\[`|# name: )/m;
const HELPER = /(^|[/_.-])(helpers?|utils?|support|fixtures?|common|setup|mocks?|testdata)([/_.-]|$)/i;

const isCode = (path: string, text: string): boolean => CODE.test(path) || text.startsWith("#!");

/** Whether a whole file is a test. A script with assertions is one too, unless its name says that it is a helper. */
export async function declaresTests(path: string, text: string): Promise<boolean> {
  if (!isCode(path, text) || isBinary(text)) return false;
  const file = await outlineOf(path, text);
  if (file && TEST[file.language].test(file.bare)) return true;
  if (HELPER.test(path)) return false;
  if (!file) return declaresTestByLines(text);
  return file.root.children.some(
    (node) => /^(Expression|Assert|If|For)Statement$/.test(node.type) && holdsTest(file, node),
  );
}

/** Entries may be added anywhere, as runners sort them, but none under an old name. */
function gainsSnapshots(before: string, after: string): boolean {
  const [old = [], now = []] = [before, after].map((text) =>
    plain(text)
      .split(SNAPSHOT_ENTRY)
      .map((e) => e.trim()),
  );
  const names = now.map((entry) => entry.split(/`\] =|\n/, 1)[0]);
  return now.length > old.length && isSubsequence(old, now) && new Set(names).size === names.length;
}

/** A list of cases may gain rows. A file of expected output may not. */
function compareJson(path: string, before: string, after: string): TestEdit | undefined {
  const [old, now] = [before, after].map((text) => tryParseJson(plain(text)));
  if (old === undefined || /expect|golden|snap|out/i.test(path)) return undefined;
  if (JSON.stringify(old) === JSON.stringify(now)) return { kind: "reformatted" };
  if (!Array.isArray(old) || !Array.isArray(now) || !/case|test|example|vector/i.test(posix.basename(path)))
    return undefined;
  const rows = (list: unknown[]): string[] => list.map((row) => JSON.stringify(row));
  return isSubsequence(rows(old), rows(now)) ? { kind: "added", addsTests: true } : undefined;
}

const tokensOf = ({ root }: Outline): string =>
  descendants(root)
    .filter(({ children, key }) => children.length === 0 && !/^([(),;]|\(\S* \))$/.test(key))
    .sort((a, b) => a.from - b.from)
    .map(({ key }) => key)
    .join("");

export async function compareTests(path: string, before: string, after: string): Promise<TestEdit> {
  const line = firstChangedLine(before, after);
  const changed: TestEdit = { kind: "changed", why: CHANGES_OLD, line };
  if (isBinary(before) || isBinary(after) || before === after) return { ...changed, line: undefined };
  if (onlyPadsEnd(before, after)) return { kind: "changed", why: ADDS_NO_TEST, line };
  if (/\.(snap|snapshot|ambr)$/.test(path))
    return gainsSnapshots(before, after) ? { kind: "added", addsTests: false } : changed;
  if (path.endsWith(".json")) return compareJson(path, before, after) ?? changed;
  if (!isCode(path, before)) return changed;
  const [old, now] = [await outlineOf(path, before), await outlineOf(path, after)];
  if (!old || !now) return compareLines(path, before, after);
  const edit = compareFiles(old, now, line);
  // Around syntax that the parser does not know, the same code may come out as another tree.
  const isMisread = edit.kind === "changed" && (edit.why === CHANGES_OLD || edit.why.startsWith("redefines"));
  const isInDoubt = isMisread && (old.hasErrors || now.hasErrors);
  if (!isInDoubt) return edit;
  return tokensOf(old) === tokensOf(now) ? { kind: "reformatted" } : compareLines(path, before, after);
}
