import { join } from "node:path";
import { type Attempt, redactJson, type StepType } from "@dogged/core";
import { writeDurably } from "@dogged/system";
import { verdictSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import { checkResultSchema, claimSchema } from "../machine/events.js";
import { listPaths } from "../machine/wording.js";
import { workSnapshots } from "./work-snapshots.js";

export const receiptSchema = z.object({
  format: z.literal(1),
  run: z.string(),
  issuedAt: z.string(),
  /** As amended by the user, and the SHA-256 of its canonical JSON. */
  contract: z.record(z.string(), z.unknown()),
  contractHash: z.string(),
  /** The snapshot of `directory` as the checks left it. */
  tree: z.string(),
  directory: z.string(),
  claim: claimSchema.extend({ turn: z.number() }),
  /** The `tests.detail` of each says whether it was judged by test, by counts or by its exit code alone. */
  checks: z.array(checkResultSchema),
  ...verdictSchema.pick({ concerns: true, fixedTests: true, newTests: true, passes: true, probes: true }).partial()
    .shape,
  /** A person has approved it in spite of its concerns. */
  approved: z.boolean().optional(),
  judge: z.string().optional(),
  /** The files in which a change by the agent or the checks was undone. */
  undone: z.array(z.string()).optional(),
  /** Files that changed during a step that may not change them, and were left as they are. */
  noticed: z.array(z.string()).optional(),
  notCovered: z.array(z.string()),
});
export type Receipt = z.infer<typeof receiptSchema>;

const inputSchema = receiptSchema
  .omit({ format: true, run: true, issuedAt: true, notCovered: true })
  .extend({ checkedTree: z.string(), made: z.array(z.string()) });
export type ReceiptInput = z.infer<typeof inputSchema>;

const resultSchema = z.object({ current: z.boolean(), receipt: z.string().optional() });
type ReceiptResult = z.infer<typeof resultSchema>;

async function issueReceipt({ checkedTree, made, ...facts }: ReceiptInput, attempt: Attempt): Promise<ReceiptResult> {
  const snapshots = workSnapshots(attempt, facts.directory);
  const { tree, skipped } = await snapshots.take();
  if (tree !== facts.tree) return { current: false };
  const byChecks = await snapshots.diff(checkedTree, tree);
  const whySkipped = (reason: string): string =>
    reason === "oversized" && snapshots.rules.version > 1
      ? "is watched but too large to store"
      : `was skipped (${reason})`;
  const ownTests = `The worth of the tests and manifests that the goal itself made: ${listPaths(made, 50)}.`;
  const notCovered = [
    "Whatever the objective asks and the checks do not test.",
    ...facts.checks.flatMap(({ command, tests }) => {
      const known = { tests: undefined, counts: "how many tests ran", "exit-code": "its exit code" }[
        tests?.detail ?? "exit-code"
      ];
      return known ? [`Which tests \`${command}\` ran: only ${known} is known.`] : [];
    }),
    "Ignored files that no protected pattern names, such as installed dependencies.",
    "Anything outside the directory: programs, services and the environment.",
    ...(made.length > 0 ? [ownTests] : []),
    ...skipped.slice(0, 50).map(({ path, reason }) => `${path}, which ${whySkipped(reason)}.`),
    ...byChecks.slice(0, 50).map(({ path, kind }) => `${path}, which the checks themselves ${kind}.`),
  ];
  const issuedAt = new Date(attempt.host.clock.now()).toISOString();
  const receipt: Receipt = { format: 1, run: attempt.runId, issuedAt, ...facts, notCovered };
  const path = join(attempt.artifacts, "..", "receipt.json");
  await attempt.assertOwner();
  await writeDurably(path, `${JSON.stringify(redactJson(receipt, attempt.host.redact), null, 2)}\n`);
  return { current: true, receipt: path };
}

/** Writes the receipt, unless the files are no longer those that were checked. */
export const receiptStep: StepType<ReceiptInput, ReceiptResult> = {
  name: "goal-receipt",
  input: inputSchema,
  result: resultSchema,
  run: issueReceipt,
  summarize: ({ current, receipt }) =>
    current
      ? { status: "succeeded", files: { receipt } }
      : { status: "failed", category: "checks-outdated", message: "The files changed after the checks." },
};
