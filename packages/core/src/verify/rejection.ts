import { clip, clipTail } from "@dogged/text";
import {
  type CheckResult,
  describeFailingTests,
  describeFinding,
  type Finding,
  hasPassed,
  withoutPassingTests,
} from "@dogged/verifier/schema";

/** The reasons, the failing tests, and then what the first failed check printed. It is short enough to be fed back whole. */
export function describeRejection(reasons: readonly Finding[], checks: readonly CheckResult[]): string {
  const failed = checks.filter((check) => !hasPassed(check));
  const tests = failed.map((check) => describeFailingTests(check, 1500)).filter(Boolean);
  const head = [...reasons.map(describeFinding), ...tests].join("\n");
  const { stdout = "", stderr = "" } =
    failed.find(({ tests }) => !tests?.failing?.some(({ message }) => message)) ?? {};
  const output = [stdout, stderr].map((text) => clipTail(withoutPassingTests(text).trim(), 1200));
  return [clip(head, 2500), ...output].filter(Boolean).join("\n");
}
