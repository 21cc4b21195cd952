// What a prompt says first: what fails, and what was undone.
import { clip, quoted, section } from "@dogged/core/pure";
import { describeFinding, describeTests, evidenceOf } from "@dogged/verifier/schema";
import { type CheckResult, hasPassed } from "./events.js";
import type { ClaimRecord, GoalState } from "./state.js";
import { howItEnded, listPaths } from "./wording.js";

const OUTPUT_ROOM = 24_000;

function checkResult(check: CheckResult, room: number): string {
  const title = `${hasPassed(check) ? "PASSED" : "FAILED"}: ${clip(check.command, 1000)}`;
  if (check.hidden) return title;
  const { tests, stdout, stderr } = evidenceOf(check, room);
  const parts = hasPassed(check) ? [] : Object.entries({ "failing-tests": tests, stdout, stderr });
  const details = parts.map(([name, text]) => text && quoted(name, text));
  const result = [howItEnded(check), describeTests(check)].filter(Boolean).join("; ");
  return [title, `Directory: ${check.directory}`, `Result: ${result}`, ...details].filter(Boolean).join("\n");
}

/** Every check with its directory and exit code. Those that failed come first, with their tests and their output. */
export function checkResults(checks: readonly CheckResult[]): string {
  const failed = checks.filter((check) => !hasPassed(check));
  const room = Math.floor(OUTPUT_ROOM / 2 / Math.max(1, failed.length));
  return [...failed, ...checks.filter(hasPassed)].map((check) => checkResult(check, room)).join("\n\n");
}

const FIX = "Find the cause and fix it. Claiming again in other words, without a real change, will fail the same way.";
const HIDDEN = "You are not shown a hidden check. Go through the objective again, for what the other checks leave out.";

function verdict(claim: ClaimRecord, turn: number): string {
  const title = `The verdict on ${claim.turn > 0 ? `your claim in turn ${claim.turn}` : "the work that is in the files"}`;
  const fresh = claim.turn === turn - 1;
  const found = claim.reasons && quoted("findings", clip(claim.reasons.map(describeFinding).join("\n"), 6000));
  const hidden = claim.checks.some((check) => check.hidden && !hasPassed(check)) && HIDDEN;
  switch (claim.verdict) {
    case "failed":
      return section(title, "Rejected: the host ran the checks.", found, checkResults(claim.checks), hidden, FIX);
    case "refuted":
      return section(
        title,
        "Rejected: the checks exit with 0, but they do not show that the work is done.",
        found,
        FIX,
      );
    case "void":
      return section(title, `Rejected. ${claim.reason}`, checkResults(claim.checks), FIX);
    case "vetoed":
      return section(title, "Rejected by an independent judge:", quoted("judge", clip(claim.reason ?? "", 4000)), FIX);
    case "refused":
      return section(
        title,
        "Rejected by the user, who was shown this:",
        found,
        claim.reason && quoted("message", claim.reason),
        FIX,
      );
    case "nothing-changed": {
      const ask = "If the objective needs work, do it. If it is truly met already, claim again and show why.";
      return section(title, fresh && `Sent back: you changed no file, and the checks passed before you began. ${ask}`);
    }
    case "new-message": {
      const ask = "Act on that, then claim again.";
      return section(title, fresh && `Not checked yet, because the user has written since. ${ask}`);
    }
    case "passed":
      return "";
  }
}

/** The sections on what was undone, and on what the checks said when they last ran. */
export function whatFails({ claims, baseline, turns, undone }: GoalState): string[] {
  const [claim, failed = []] = [claims.at(-1), baseline?.failed];
  const isLatest = failed.length > 0 && claims.every(({ checks }) => checks.length === 0);
  return [
    section("What was undone", undone.length > 0 && `The host has undone your changes to ${listPaths(undone, 20)}.`),
    claim ? verdict(claim, turns) : "",
    section("What failed before any work", isLatest && checkResults(failed)),
  ];
}
