import { defineOperation, limitSettingsSchema, newRunShape, runIdSchema, steeringShape, toLimits } from "@dogged/core";
import { z } from "zod";
import { withMessage } from "../rerun/message.js";
import { rerunOptionsSchema } from "../rerun/request.js";
import { previewRerun, startRerun } from "../rerun/stage.js";
import { briefPlan, planLines } from "./rerun-plan.js";

const planInput = rerunOptionsSchema.extend({ parent: runIdSchema, limits: limitSettingsSchema.optional() });
const PAGE_FIELDS = ["parent", "from", "all", "rollback", "acceptDrift", "repeatEffects"];
const REFUSED = 4;

export const planRerun = defineOperation({
  name: "planRerun",
  description:
    "Show which nodes of a DAG's run a rerun would reset and reuse, and why. A blocked plan has `ok: false`.",
  input: planInput,
  runField: "parent",
  readOnly: true,
  needsConfig: true,
  callers: ["person", "step", "page"],
  pageFields: PAGE_FIELDS,
  command: false,
  run: ({ parent, limits, ...options }, { runtime }) =>
    previewRerun(runtime, { parent, options, limits: toLimits(limits) }),
  render: (plan, _input, reader) => (reader === "chat" ? briefPlan(plan) : planLines(plan)),
  exitCode: ({ ok }) => (ok ? 0 : REFUSED),
});

export const rerun = defineOperation({
  name: "rerun",
  description: "Repeat what failed or is stale in a workflow, and reuse the rest. It starts a new run.",
  input: planInput.extend({
    reason: z.string().trim().min(1).max(2000).optional().describe("Why, for the record"),
    message: z
      .string()
      .trim()
      .min(1)
      .max(8000)
      .optional()
      .describe("Go on from the last agent node that changed files, and tell it this"),
    expect: z.string().min(1).optional().describe("Refuse unless the plan has this fingerprint"),
    requestId: steeringShape.requestId.describe("Repeating the call with this key starts no second run"),
    ...newRunShape,
  }),
  runField: "parent",
  needsConfig: true,
  callers: ["person", "step", "chat", "page"],
  pageFields: [...PAGE_FIELDS, "reason", "message", "expect", "requestId"],
  fields: {
    parent: { toolName: "id" },
    id: { toolName: "newId" },
    from: { flag: "--from <node>" },
    all: { conflicts: "from" },
    message: { flag: "--message <text>" },
    acceptDrift: { flag: "--accept-drift <glob>" },
    repeatEffects: { flag: "--repeat-effects <node>" },
    prompts: { flag: "--prompt <node=text>", join: "\n\n" },
    args: { flag: "--arg <key=value>" },
    expect: { flag: "--expect <fingerprint>", conflicts: "plan" },
  },
  preview: { flag: "plan", description: "Only show what would be reset and reused, and why", operation: "planRerun" },
  command: {
    examples: [
      "rerun last",
      "rerun last --plan",
      'rerun fix-1 --from implement --rollback --prompt implement="Keep the old API"',
    ],
  },
  async drive({ parent, id, limits, labels: given, reason, message, requestId, expect, ...asked }, { runtime, watch }) {
    const options = message ? await withMessage(runtime, parent, asked, message) : asked;
    const labels = reason === undefined ? given : { ...given, rerunReason: reason };
    return startRerun(runtime, { parent, options, id, limits: toLimits(limits), labels, requestId, expect }, watch);
  },
});
