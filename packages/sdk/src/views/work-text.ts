// A run's work in words, as lists, the digest and the report give it.
import { counted, listed, type Outstanding, type RunEvidence, type WorkSize } from "@dogged/core";

/** Such as `3 files +40 -2`. */
export function sizeText({ files, added, removed }: Omit<WorkSize, "paths">): string {
  return files === 0 ? "no change" : `${counted(files, "file")} +${added} -${removed}`;
}

/** Those that have passed on the work as it ended. */
export const currentChecks = ({ checks = [], outdated = [] }: Partial<RunEvidence> = {}): string[] =>
  checks.filter((check) => !outdated.includes(check));

/** What shows that the work is right. It says so if nothing does. */
export function evidenceText(evidence: Partial<RunEvidence> = {}): string {
  const { fixedTests = [], newTests = [], outdated = [] } = evidence;
  const checks = currentChecks(evidence);
  const parts = [
    fixedTests.length > 0 && `${counted(fixedTests.length, "test")} fixed`,
    newTests.length > 0 && counted(newTests.length, "new test"),
    checks.length > 0 && `passed ${listed(checks, 2)}`,
    outdated.length > 0 && `changed after it passed ${listed(outdated, 2)}`,
    checks.length + outdated.length === 0 && "no check has verified it",
  ];
  return parts.filter(Boolean).join(", ");
}

export function caveatLines({ forced, unreadMessages = 0 }: Outstanding = {}): string[] {
  return [
    ...(forced ? ["A person forced this success, and the checks did not decide it."] : []),
    ...(unreadMessages > 0 ? [`Its agent never got ${unreadMessages} of your messages.`] : []),
  ];
}
