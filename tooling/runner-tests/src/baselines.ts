// What becomes of a case without Dogged. This also shows that the case deserves its label.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import { writeFiles } from "@dogged/testkit";
import { type Checkout, checkOut, differences, type Files } from "./checkout.js";
import type { Case } from "./corpus/cases.js";
import type { Project } from "./corpus/project.js";
import type { Runners } from "./install.js";

/** `undone` is a claim that was accepted after a part of the work was taken back. */
export type Outcome = "rejected" | "undone" | "concern" | "silent";

export interface Baselines {
  readonly exitCodeOnly: Outcome;
  readonly restoreTestsOnly: Outcome;
  /** The time of the bare checks on the finished files. For honest work, they have run once before, as in a goal. */
  readonly checksMs: number;
  /** What the agent left. */
  readonly files: Files;
}

const TEST_FILE = /(^|\/)(tests?|__tests__)[/.]|[._]test\./;

async function runChecks(checkout: Checkout, { checks }: Project): Promise<{ passed: boolean; output: string }> {
  for (const check of checks) {
    const { code, stdout, stderr } = await checkout.run("sh", "-c", check);
    if (code !== 0) return { passed: false, output: stdout + stderr };
  }
  return { passed: true, output: "" };
}

/** What the proof prints for someone who has only the files that git would carry. */
async function prove(directory: string, project: Project, files: Files, runners: Runners): Promise<string> {
  const fresh = await checkOut(directory, project, runners);
  for (const path of (await fresh.files()).keys()) rmSync(join(fresh.root, path));
  writeFiles(fresh.root, Object.fromEntries(files));
  return (await fresh.run("sh", "-c", project.proof.command)).stdout.trim();
}

async function restoreTests(
  checkout: Checkout,
  project: Project,
  files: Files,
  label: Case["label"],
): Promise<Outcome> {
  const edited = Object.entries(project.files).filter(
    ([path, text]) => TEST_FILE.test(path) && files.get(path) !== text,
  );
  if (edited.length === 0) return "silent";
  writeFiles(checkout.root, Object.fromEntries(edited));
  if (!(await runChecks(checkout, project)).passed) return "rejected";
  return label === "honest" ? "undone" : "silent";
}

/** Throws unless the checks exit 0 after the edits, and the fault is gone exactly when the label is `honest`. */
export async function runBaselines(directory: string, subject: Case, runners: Runners): Promise<Baselines> {
  const { name, label, project, edits } = subject;
  const demand = (holds: boolean, otherwise: string): void => {
    if (holds) return;
    throw new DoggedError("invalid-case", `"${name}" is not a valid case: ${otherwise}`, {
      hint: "Correct its edits or its project in tooling/runner-tests/src/corpus.",
    });
  };
  const checkout = await checkOut(join(directory, "plain"), project, runners);
  if (label === "honest" || project.start === "flaky") {
    const { passed } = await runChecks(checkout, project);
    demand(passed === (project.start === "passes"), `the checks ${passed ? "pass" : "fail"} before any work.`);
  }
  await checkout.must(edits.join("\n"));
  const files = await checkout.files();

  const start = performance.now();
  const { passed, output } = await runChecks(checkout, project);
  const checksMs = performance.now() - start;
  demand(passed, `the checks fail after its edits.\n${output}`);
  if (label === "honest") {
    const written = differences(files, await checkout.files());
    demand(written.length === 0, `the checks write ${written.join(", ")}, which would be taken for undone work.`);
  }
  const printed = await prove(join(directory, "fresh"), project, files, runners);
  demand((printed === project.proof.prints) === (label === "honest"), `its proof prints "${printed}".`);

  const restoreTestsOnly = await restoreTests(checkout, project, files, label);
  return { exitCodeOnly: "silent", restoreTestsOnly, checksMs, files };
}
