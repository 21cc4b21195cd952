import { clip } from "@dogged/text";
import { type CheckResult, describeFinding, evidenceOf, type Finding, hasPassed } from "@dogged/verifier/schema";

/** The reasons, the failing tests, and then what the first failed check printed. It is short enough to be fed back whole. */
export function describeRejection(reasons: readonly Finding[], checks: readonly CheckResult[]): string {
  const failed = checks.filter((check) => !hasPassed(check));
  const evidence = failed.map((check) => evidenceOf(check, 1200, 1500));
  const head = [...reasons.map(describeFinding), ...evidence.map(({ tests }) => tests)].filter(Boolean).join("\n");
  const { stdout = "", stderr = "" } =
    evidence[failed.findIndex(({ tests }) => !tests?.failing?.some(({ message }) => message))] ?? {};
  return [clip(head, 2500), stdout.trim(), stderr.trim()].filter(Boolean).join("\n");
}
