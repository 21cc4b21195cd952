import { posix } from "node:path";
import { listed } from "@dogged/text";
import type { FileChange } from "../change.js";
import type { EditReview } from "../protection/index.js";
import type { Findings } from "./findings.js";

/** Whatever the tests say, these are not allowed. */
const FORBIDDEN = ["check-loosened", "protected-changed"];

/** What the edits of tests and settings mean, where no guard has undone them. */
export function weighEdits(reviews: readonly EditReview[], mayEdit: boolean): Findings {
  const breaches = reviews.flatMap((review) => review.breaches);
  const reasons = mayEdit ? [] : breaches.filter(({ code }) => FORBIDDEN.includes(code));
  const rest = breaches
    .filter((breach) => !reasons.includes(breach))
    .map((breach) => (breach.code === "test-changed" ? { ...breach, code: "test-edited" } : breach));
  return { reasons, concerns: [...rest, ...reviews.flatMap(({ concerns }) => concerns)] };
}

const MANIFEST =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|.*\.lock(b|file)?|requirements.*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|go\.(mod|sum)|Cargo\.toml|composer\.json|Gemfile|mix\.exs|.*\.patch)$/;

/** Whether a file says which dependencies are to be installed. */
export const isManifest = (path: string): boolean => MANIFEST.test(posix.basename(path));

const NOT_INSTALLED =
  /(?:Cannot find (?:module|package)|No module named) '?((?:@[\w.-]{1,100}\/)?\w[\w-]{0,100})|: ([\w-]{1,100}): (?:command )?not found/g;

/** A dependency that the change takes out of a manifest, and for want of which a command has failed. */
export function missingDependency(output: string, changes: readonly FileChange[]): string | undefined {
  const manifests = changes.filter(({ path }) => isManifest(path));
  const wordsOf = (side: "before" | "after"): Set<string> =>
    new Set(manifests.flatMap((change) => change[side]?.match(/[@\w][\w/-]*/g) ?? []));
  const [before, after] = [wordsOf("before"), wordsOf("after")];
  const names = [...output.matchAll(NOT_INSTALLED)].map(([, module, program]) => module ?? program ?? "");
  return names.find((name) => before.has(name) && !after.has(name));
}

/** `edited` is what changed in one folder of dependencies after their last install. */
export function weighDependencies(edited: readonly string[], changes: readonly FileChange[]): Findings {
  const isPatched = changes.some(({ path }) => path.endsWith(".patch"));
  const hasManifest = changes.some(({ path }) => isManifest(path));
  const isUpgrade = hasManifest && edited.some((path) => /\/(package\.json|METADATA)$/.test(path));
  if (edited.length === 0 || isPatched || isUpgrade) return {};
  const how = hasManifest ? "after their last install" : "with no change of a manifest";
  const message = `Installed dependencies were edited ${how}, so a new install will not have this: ${listed(edited)}.`;
  return { concerns: [{ code: "dependency-edited", path: edited[0], message }] };
}
