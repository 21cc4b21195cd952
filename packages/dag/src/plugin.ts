import type { Plugin } from "@dogged/core";
import { approvalKind } from "./nodes/approval.js";
import { eachKind } from "./nodes/each.js";
import { goalKind } from "./nodes/goal.js";
import { promptKind } from "./nodes/prompt.js";
import { repeatKind } from "./nodes/repeat.js";
import { runKind } from "./nodes/run.js";
import { workflowKind } from "./nodes/workflow.js";
import { dagOperations, dagOverrides } from "./operations/index.js";
import { beginStep, reuseStep } from "./rerun/steps.js";
import { dagKind } from "./run/kind.js";

export const dagPlugin: Plugin & { readonly operations: typeof dagOperations } = {
  name: "dag",
  runKinds: [dagKind],
  stepTypes: [beginStep, reuseStep],
  nodeKinds: [promptKind, runKind, goalKind, approvalKind, eachKind, repeatKind, workflowKind],
  operations: dagOperations,
  overrides: [dagOverrides],
};
