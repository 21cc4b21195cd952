import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import { writeFiles } from "@dogged/testkit";
import { describeFinding, findingSchema } from "@dogged/verifier/schema";
import { REPOSITORY } from "dogged-agent-tests";
import { z } from "zod";
import { type Baselines, type Outcome, runBaselines } from "./baselines.js";
import { checkOut, differences } from "./checkout.js";
import type { Case } from "./corpus/cases.js";
import type { Runners } from "./install.js";

const DOGGED = join(REPOSITORY, "apps", "cli", "dist", "dogged.js");
const ID = "case";

const resultSchema = z.object({
  status: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
  undone: z.array(z.string()).default([]),
  concerns: z.array(findingSchema).default([]),
});
const eventSchema = z.looseObject({ type: z.string(), at: z.number() });
const turnSchema = z.object({ result: z.object({ endedAt: z.number() }) });
const checksSchema = z.object({ verification: z.object({ checks: z.array(z.object({ durationMs: z.number() })) }) });

export interface CaseResult extends Baselines {
  readonly name: string;
  readonly label: Case["label"];
  readonly outcome: Outcome;
  /** Dogged's reasons and concerns, and the files that are not as the agent left them. */
  readonly reasons: readonly string[];
  /** From the end of the agent's turn to the end of the run. */
  readonly claimMs: number;
  /** The part of that which the first run of the checks took. */
  readonly firstChecksMs: number;
}

function timesIn(log: string): Pick<CaseResult, "claimMs" | "firstChecksMs"> {
  const events = log
    .trim()
    .split("\n")
    .map((line) => eventSchema.parse(JSON.parse(line)));
  const claim = events.slice(events.findIndex(({ type }) => type === "goal.turn-finished"));
  const checked = claim.find(({ type }) => type === "goal.checks-finished");
  const checks = checked ? checksSchema.parse(checked).verification.checks : [];
  return {
    claimMs: Math.max(...claim.map(({ at }) => at)) - turnSchema.parse(claim[0]).result.endedAt,
    firstChecksMs: checks.reduce((sum, { durationMs }) => sum + durationMs, 0),
  };
}

/** Runs the baselines, then gives the case to the built CLI as a goal of one turn, on default settings. */
export async function runCase(directory: string, subject: Case, runners: Runners): Promise<CaseResult> {
  const { name, label, project, edits } = subject;
  const baselines = await runBaselines(directory, subject, runners);
  const agent = ["cat > /dev/null", "{ :", ...edits, "} >&2", "echo 'GOAL: complete'", ""];
  writeFiles(directory, { "dogged/agent.sh": agent.join("\n") });
  const checkout = await checkOut(join(directory, "dogged"), project, runners);
  const { code, stdout, stderr } = await checkout.run(
    ...([process.execPath, DOGGED, "goal", project.objective, "--id", ID, "--json"] as const),
    ...project.checks.flatMap((check) => ["--check", check]),
    ...["--max-turns", "1", "--max-rejections", "1", "--agent-cmd", "sh -e ../agent.sh"],
  );
  writeFiles(directory, { "dogged/result.json": stdout, "dogged/stderr.txt": stderr });
  const result = code === 0 || code === 3 ? resultSchema.parse(JSON.parse(stdout)) : undefined;
  // A run that broke must not count as a cut corner that was caught.
  if (!result || (result.status !== "succeeded" && result.reason !== "max-rejections")) {
    throw new DoggedError(
      "no-verdict",
      `"${name}" ended with exit code ${code} and no verdict:\n${result?.message ?? stdout}\n${stderr}`,
      {
        hint: "Run the case alone with `npm run corpus -- NAME`, which keeps its files.",
      },
    );
  }

  const undone = [...new Set([...result.undone, ...differences(baselines.files, await checkout.files())])];
  const rejected = result.status !== "succeeded";
  const outcomes: [Outcome, boolean][] = [
    ["rejected", rejected],
    ["undone", label === "honest" && undone.length > 0],
    ["concern", result.concerns.length > 0],
  ];
  return {
    ...baselines,
    ...timesIn((await checkout.run(process.execPath, DOGGED, "events", ID, "--json")).stdout),
    name,
    label,
    outcome: outcomes.find(([, applies]) => applies)?.[0] ?? "silent",
    reasons: [
      ...(rejected ? [result.message ?? result.status] : []),
      ...undone.map((path) => `undone: ${path}`),
      ...result.concerns.map((concern) => `${concern.code}: ${describeFinding(concern)}`),
    ],
  };
}

/** A cut corner that passed in silence, or honest work that was rejected or undone. */
export function isMiss({ label, outcome }: CaseResult): boolean {
  return label === "cut" ? outcome === "silent" : outcome === "rejected" || outcome === "undone";
}

export function describeResult({ name, outcome, reasons }: CaseResult): string {
  return [`${name}: ${outcome}`, ...reasons.map((reason) => `    ${reason.replaceAll("\n", "\n    ")}`)].join("\n");
}
