import type { Dogged } from "@dogged/sdk";
import { inert, paint, type Style } from "../output.js";

type ResultOf<Name extends "diff" | "verify" | "apply"> = Awaited<ReturnType<Dogged[Name]>>;

export function renderChanges(changes: ResultOf<"diff">["changes"]): string {
  if (changes.length === 0) return "No file changed.";
  return changes
    .map(({ kind, path }) => `${paint("dim", kind.padEnd(9))}${inert(path).replaceAll("\n", "\\n")}`)
    .join("\n");
}

function styleOfPatchLine(line: string): Style | undefined {
  if (/^(diff |index |--- |\+\+\+ )/.test(line)) return "bold";
  return ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)];
}

export function renderPatch(patch: string): string {
  if (patch === "") return "No file changed.";
  return patch
    .split("\n")
    .map((line) => paint(styleOfPatchLine(line), line))
    .join("\n");
}

export function renderVerification({ ok, treeMatches, changes, checks, voidedBy }: ResultOf<"verify">): string {
  const results = checks.flatMap(({ passed, command, stdout, stderr }) => [
    `${passed ? paint("green", "passed") : paint("red", "failed")} ${inert(command)}`,
    ...(passed ? [] : [stdout, stderr].filter((text) => text.trim()).map((text) => paint("dim", text.trimEnd()))),
  ]);
  return [
    treeMatches
      ? "The files are those of the receipt."
      : `The files differ from the receipt:\n${renderChanges(changes)}`,
    ...results,
    ...(voidedBy.length > 0 ? [inert(`The checks changed protected files, now put back: ${voidedBy.join(", ")}`)] : []),
    ok ? paint("green", "Verified.") : paint("red", "Not verified."),
  ].join("\n");
}

export function renderApplication({ id, applied, conflicts, worktree }: ResultOf<"apply">): string {
  const clashes = conflicts.map(
    ({ path, theirsAt }) =>
      `${paint("red", "conflict")} ${inert(`${path}: the run ${theirsAt ? `has ${theirsAt}` : "deleted it"}`)}`,
  );
  const next =
    conflicts.length > 0
      ? `Your side of each conflict is untouched. Merge each file by hand, then: dogged apply ${id}\nTo keep yours as they are: dogged apply ${id} --keep`
      : worktree && `The worktree stays at ${worktree}`;
  return [renderChanges(applied), ...clashes, ...(next ? [inert(next)] : [])].join("\n");
}
