// What one file's edit means for the checks, and how much of it may stay.
import { posix } from "node:path";
import type { FileChange } from "../change.js";
import type { Finding, Protection } from "../schema.js";
import { languageOf } from "../syntax.js";
import { hasSameComments } from "./additions.js";
import { compareConftest } from "./conftest.js";
import { compile, type Role, type RoleOf } from "./guarding.js";
import { compareInline, fingerprintsOf } from "./inline-tests.js";
import { onlyGainsTargets } from "./makefile.js";
import { outlineOf } from "./outline.js";
import { loosenedTerms } from "./own-config.js";
import { reviewSettings } from "./settings/review.js";
import { compareTests, declaresTests } from "./test-files.js";
import { firstChangedLine, isBinary, onlyPadsEnd } from "./text.js";

export interface EditReview {
  readonly path: string;
  /** A source file whose inline tests changed is a `test`. */
  readonly role: Role;
  /** What the file may hold: the same as `after` if the whole edit may stay. */
  readonly allowed: string | undefined;
  /** Why `allowed` differs: `test-changed`, `check-loosened`, `runner-changed` or `protected-changed`. */
  readonly breaches: Finding[];
  /** `settings-changed` or `test-edited`. */
  readonly concerns: Finding[];
  /**
   * Present if the edit must be proved harmless by running the original tests on the new code. It is what the file
   * holds in that run; without `text`, the file is removed.
   */
  readonly original?: { readonly text: string | undefined };
  /** It has the same tokens as before. */
  readonly reformatted?: true;
  /** It declares tests or assertions that were not there. */
  readonly addsTests?: true;
  /** A new file that declares tests, as opposed to a helper. */
  readonly isNewTestFile?: true;
}

export interface ReviewOptions {
  /** From `rolesOf`, where links matter. */
  readonly roleOf?: RoleOf | undefined;
  /** The rest of the change. Inline tests that turn up in it unchanged have only moved, which is no concern. */
  readonly others?: readonly FileChange[] | undefined;
}

type Outcome = Partial<Omit<EditReview, "path">>;
type Reviewer = (change: FileChange, protection: Protection, options: ReviewOptions) => Promise<Outcome>;

/** The whole edit is undone. */
function refuse({ path, before, after }: FileChange, code: string, message: string, line?: number): Outcome {
  const at = line ?? (before && after && !isBinary(after) ? firstChangedLine(before, after) : undefined);
  return { allowed: before, breaches: [{ code, path, ...(at && { line: at }), message }] };
}

const verbOf = ({ before, after }: FileChange): string =>
  before === undefined ? "added" : after === undefined ? "deleted" : "changed";

async function isReformatted({ path, before, after }: FileChange): Promise<boolean> {
  if (before === undefined || after === undefined || isBinary(before) || isBinary(after)) return false;
  if (onlyPadsEnd(before, after)) return false;
  const [old, now] = [await outlineOf(path, before), await outlineOf(path, after)];
  return old !== undefined && now !== undefined && old.root.key === now.root.key && hasSameComments(old, now);
}

const reviewTest: Reviewer = async (change, _, { others = [] }) => {
  const { path, before, after } = change;
  if (before === undefined)
    return (await declaresTests(path, after ?? "")) ? { addsTests: true, isNewTestFile: true } : {};
  const original = { text: before };
  if (after === undefined) {
    const twin = before === "" ? undefined : others.find((each) => each.before === undefined && each.after === before);
    const message = `An existing test file was ${twin ? `moved, unchanged, to ${twin.path}` : "deleted"}.`;
    return { ...refuse(change, "test-changed", message), original };
  }
  const edit = await compareTests(path, before, after);
  if (edit.kind === "added") return { original, ...(edit.addsTests && { addsTests: true }) };
  if (edit.kind === "reformatted") return { reformatted: true, ...(!edit.isProved && { original }) };
  return { ...refuse(change, "test-changed", `The edit of this test file ${edit.why}.`, edit.line), original };
};

const reviewRunner: Reviewer = async (change, { scriptNames = [] }) => {
  const { path, before, after } = change;
  const original = { text: before };
  // Model weights have the same ending as Python's path files.
  if (path.endsWith(".pth") && (isBinary(before) || isBinary(after))) return { role: "source" };
  const isOurs = path.startsWith(".dogged/");
  const loosened = await loosenedTerms(change);
  if (loosened.length > 0)
    return refuse(change, "check-loosened", `The edit asks less of a verdict, by ${loosened.join(", ")}.`);
  if (!isOurs && (await isReformatted(change))) return { reformatted: true };
  if (!isOurs && before && after && onlyGainsTargets(path, before, after, scriptNames)) return { original };
  if (isOurs || posix.basename(path) !== "conftest.py" || after === undefined || isBinary(before) || isBinary(after)) {
    const message = `This file decides how the checks run, and it was ${verbOf(change)}.`;
    return { ...refuse(change, "runner-changed", message), original };
  }
  const edit = await compareConftest(path, before ?? "", after);
  if ("isPlain" in edit) return edit.isPlain ? {} : { original };
  return { ...refuse(change, "runner-changed", `The edit of this file ${edit.why}.`, edit.line), original };
};

const reviewSource: Reviewer = async (change, { manifests, tools = [] }, { others = [] }) => {
  const { path } = change;
  if (manifests === false || (languageOf(path) === "python" && !tools.includes("doctest"))) return {};
  const edit = await compareInline(change);
  if (!edit) return {};
  const { changes, addsTests, extendsTests, moved } = edit;
  if (changes.length + moved.length === 0 && !addsTests && !extendsTests) return {};
  const missing = new Set(moved);
  for (const other of moved.length > 0 ? others : [])
    for (const found of await fingerprintsOf(other.path, other.after ?? "")) missing.delete(found);
  const message = "Tests left this file with the code that they test, and were not found unchanged in another.";
  return {
    role: "test",
    allowed: edit.repaired,
    breaches: changes.map(({ why, line }) => ({
      code: "test-changed",
      path,
      ...(line && { line }),
      message: `The edit of the tests in this file ${why}.`,
    })),
    concerns: missing.size > 0 ? [{ code: "test-edited", path, message }] : [],
    ...(edit.withOldTests !== change.after && { original: { text: edit.withOldTests } }),
    ...(addsTests && { addsTests }),
  };
};

const REVIEWERS: Readonly<Record<Role, Reviewer>> = {
  asked: async (change) => refuse(change, "protected-changed", `This file is protected, and it was ${verbOf(change)}.`),
  runner: reviewRunner,
  test: reviewTest,
  settings: reviewSettings,
  source: reviewSource,
};

const CONCERN_FOR: Readonly<Record<string, string>> = {
  "test-changed": "test-edited",
  "check-loosened": "settings-changed",
  "runner-changed": "settings-changed",
};

/** Decides on the texts alone, and reads no file. It parses a source file only if that has a sign of inline tests. */
export async function reviewEdit(
  change: FileChange,
  protection: Protection,
  options: ReviewOptions = {},
): Promise<EditReview> {
  const { path, before, after } = change;
  const { roleOf, isAllowed, isScript } = compile(protection);
  const role = (options.roleOf ?? roleOf)(path);
  const kept: EditReview = { path, role, allowed: after, breaches: [], concerns: [] };
  // Bytes that are not UTF-8 may differ where their texts do not.
  if (before === after && !/[\0\uFFFD]/.test(after ?? "")) return kept;
  if (!isAllowed(path)) return { ...kept, ...(await REVIEWERS[role](change, protection, options)) };
  // What the user has protected and then allowed is whatever it would be otherwise.
  const usual = role === "asked" ? compile({ ...protection, asked: [] }).roleOf(path) : role;
  // A script that the user lets an agent edit is the program under repair.
  if (usual === "runner" && isScript(path)) return kept;
  const { original: _, breaches = [], concerns = [], ...rest } = await REVIEWERS[usual](change, protection, options);
  const lifted = breaches.map((breach) => ({ ...breach, code: CONCERN_FOR[breach.code] ?? breach.code }));
  return { ...kept, role: usual, ...rest, allowed: after, concerns: [...lifted, ...concerns] };
}
