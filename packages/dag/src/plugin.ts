import type { KindOverrides, Plugin } from "@dogged/core";
import { approvalKind } from "./nodes/approval.js";
import { eachKind } from "./nodes/each.js";
import { goalKind } from "./nodes/goal.js";
import { promptKind } from "./nodes/prompt.js";
import { repeatKind } from "./nodes/repeat.js";
import { runKind } from "./nodes/run.js";
import { verifyKind } from "./nodes/verify.js";
import { workflowKind } from "./nodes/workflow.js";
import { cancelNode, graph, node } from "./operations/nodes.js";
import { reportNodes } from "./operations/report.js";
import { planRerun, rerun } from "./operations/reruns.js";
import { run, validate } from "./operations/workflows.js";
import { waitThroughRecoveries } from "./rerun/follow.js";
import { withRecovery } from "./rerun/recover.js";
import { childOf } from "./rerun/rerun-lease.js";
import { beginStep, reuseStep } from "./rerun/steps.js";
import { dagKind } from "./run/kind.js";

const dagOperations = [run, validate, rerun, planRerun, cancelNode, graph, node] as const;

const dagOverrides: KindOverrides = {
  kind: "dag",
  report: reportNodes,
  successor: ({ host }, { id, createdAt }) => childOf(host, { id, createdAt: Date.parse(createdAt) }),
  drive: withRecovery,
  wait: waitThroughRecoveries,
};

export const dagPlugin: Plugin & { readonly operations: typeof dagOperations } = {
  name: "dag",
  runKinds: [dagKind],
  stepTypes: [beginStep, reuseStep],
  nodeKinds: [promptKind, runKind, goalKind, approvalKind, eachKind, repeatKind, workflowKind, verifyKind],
  operations: dagOperations,
  overrides: [dagOverrides],
};
