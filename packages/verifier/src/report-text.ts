// The part of a check's output that a person needs in a report.
import { clip, clipTail } from "@dogged/text/pure";
import { describeFailingTests, describeTests, howItEnded, withoutPassingTests } from "./describe.js";
import { type CheckResult, hasPassed } from "./stored.js";

const ROOM_IN_A_REPORT = 4000;

/** Output for a person to read: without a long list of passing tests, and with only the two ends of what is still long. */
export function usefulOutput(output: string): string {
  const kept = withoutPassingTests(output);
  const dropped = output.split("\n").length - kept.split("\n").length;
  // A few such lines may be anything, such as the ticks of a build.
  const text = dropped < 5 ? output : `${kept.trim()}\n(${dropped} lines of passing tests are left out)`.trim();
  if (text.length <= ROOM_IN_A_REPORT) return text;
  return `${clip(text, ROOM_IN_A_REPORT / 4)}\n${clipTail(text, (ROOM_IN_A_REPORT * 3) / 4)}`;
}

/** What a report keeps of a check: the counts of one that has passed, and the failures of one that has not. */
export function checkReport(check: CheckResult): { name: string; text: string } {
  const [name, tests] = [`check ${check.command}`, describeTests(check)];
  const output = [check.stdout, check.stderr].filter(Boolean).join("\n").trim();
  if (check.hidden) return { name, text: "" };
  if (hasPassed(check))
    return { name, text: tests ?? clipTail(withoutPassingTests(output).split("\n").slice(-5).join("\n"), 600) };
  const parts = [
    [howItEnded(check), tests].filter(Boolean).join(": "),
    describeFailingTests(check, 3000) || usefulOutput(output),
  ];
  return { name, text: parts.filter(Boolean).join("\n") };
}
