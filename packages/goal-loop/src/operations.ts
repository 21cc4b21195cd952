import { resolve } from "node:path";
import {
  CHECK_FIELDS,
  changeLines,
  defineOperation,
  GOAL_AGENT_FIELDS,
  type Line,
  runIdSchema,
  steeringShape,
  styled,
} from "@dogged/core";
import { describeFinding } from "@dogged/verifier/schema";
import { z } from "zod";
import { auditOperation } from "./audit.js";
import { warnOfCheckPlace } from "./check-place.js";
import { reviseOperation } from "./revise.js";
import { goalRequestSchema } from "./run/contract.js";
import { forceGoal, type Reverification, verifyGoal } from "./run/operations.js";
import { readTurns } from "./run/turns.js";

const goal = defineOperation({
  name: "goal",
  description: "Keep an agent working until the checks pass. Dogged runs them itself, and rejects false claims.",
  toolNote: "The worker cannot see this chat, so put all that it needs to know in the objective.",
  input: goalRequestSchema,
  amendable: ["checks", "allowEdit", "agent", "model", "agentCmd"],
  fields: {
    ...CHECK_FIELDS,
    ...GOAL_AGENT_FIELDS,
    objective: { fileFlag: "--file <file>" },
    ifFailing: { group: "Verification" },
    specs: { flag: "--spec <file>", group: "Judge" },
    readOnly: { group: "Where it works" },
    worktree: { group: "Where it works" },
    progressFile: { flag: "--progress-file <file>", group: "Long goals" },
    fresh: { group: "Long goals" },
    compactEvery: { group: "Long goals" },
  },
  command: {
    group: "Start here",
    rank: 3,
    args: ["objective"],
    mostUsed: ["checks", "agent", "branch", "pr", "sandbox", "limits.maxCost", "limits.maxTime", "detach"],
    examples: [
      'goal "make the tests pass" --check "npm test"',
      'goal "port src/ to ESM" --check "npm test" --agent codex --max-time 2h --branch esm --detach',
      'goal "explain how login works" --read-only',
    ],
  },
  start({ specs, ...request }, { cwd, runtime }) {
    if (!request.readOnly) warnOfCheckPlace(runtime.host, cwd, request.checkDir);
    return {
      kind: "goal",
      name: request.name,
      request: { ...request, specs: specs?.map((path) => resolve(cwd, path)) },
    };
  },
});

const nudge = defineOperation({
  name: "nudge",
  description: "End a goal's stuck turn, and prompt again.",
  input: z.strictObject(steeringShape),
  runField: "id",
  command: { group: "Steer a run", examples: ["nudge last"] },
  run: ({ id, requestId }, { steer }) => steer(id, { type: "nudge" }, requestId),
  render: ({ id }) => `${id} was nudged.`,
});

function verificationLines({ ok, treeMatches, changes, checks, reasons, voidedBy }: Reverification): Line[] {
  const results = checks.flatMap(({ passed, command, stdout, stderr }): Line[] => [
    [passed ? styled("green", "passed") : styled("red", "failed"), ` ${command}`],
    ...(passed ? [] : [stdout, stderr].filter((text) => text.trim()).map((text) => [styled("dim", text.trimEnd())])),
  ]);
  return [
    ...(treeMatches
      ? ["The files are those of the receipt."]
      : ["The files differ from the receipt:", ...changeLines(changes)]),
    ...results,
    ...reasons.map(describeFinding),
    ...(voidedBy.length > 0 ? [`The checks changed protected files, now put back: ${voidedBy.join(", ")}`] : []),
    [ok ? styled("green", "Verified.") : styled("red", "Not verified.")],
  ];
}

const verify = defineOperation({
  name: "verify",
  description: "Compare the files with a goal's receipt, and run its checks again.",
  input: z.strictObject({ id: runIdSchema }),
  runField: "id",
  callers: ["person", "step"],
  command: { group: "Review the work", examples: ["verify last && git push"], onInterrupt: "abort" },
  run: async ({ id }, { runtime, signal }) => ({ id, ...(await verifyGoal(runtime, id, { signal })) }),
  render: verificationLines,
  exitCode: ({ ok }) => (ok ? 0 : 1),
});

const force = defineOperation({
  name: "force",
  description: "Complete or block a goal by your own decision. The record says that it was forced.",
  input: z.strictObject({
    id: runIdSchema,
    to: z.enum(["complete", "block"]),
    reason: z.string().trim().min(1).max(2000).default("No reason was given.").describe("Why, for the record"),
  }),
  runField: "id",
  callers: ["person", "page"],
  command: {
    group: "Review the work",
    args: ["id", "to"],
    examples: ['force last complete --reason "The failing test is a known flake"'],
  },
  async run({ id, to, reason }, { runtime }) {
    await forceGoal(runtime, id, to === "complete" ? "succeeded" : "blocked", reason);
    return runtime.status(id);
  },
});

const turns = defineOperation({
  name: "turns",
  description: "A goal turn by turn. A run of another kind has none.",
  input: z.strictObject({
    id: runIdSchema,
    full: z.number().int().min(0).optional().describe("The turn whose answer and checks to include"),
  }),
  runField: "id",
  readOnly: true,
  callers: ["person", "step", "page"],
  command: false,
  run: ({ id, full }, { runtime }) => readTurns(runtime, id, full),
});

export const goalOperations = [goal, nudge, verify, auditOperation, reviseOperation, force, turns] as const;
