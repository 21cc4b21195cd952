import type { KindOverrides } from "@dogged/core";
import { waitThroughRecoveries } from "../rerun/follow.js";
import { withRecovery } from "../rerun/recover.js";
import { childOf } from "../rerun/recovery-lease.js";
import { cancelNode, graph, node } from "./nodes.js";
import { reportNodes } from "./report.js";
import { planRerun, rerun } from "./reruns.js";
import { run, validate } from "./workflows.js";

export const dagOperations = [run, validate, rerun, planRerun, cancelNode, graph, node] as const;

export const dagOverrides: KindOverrides = {
  kind: "dag",
  report: reportNodes,
  successor: ({ host }, { id, createdAt }) => childOf(host, { id, createdAt: Date.parse(createdAt) }),
  drive: withRecovery,
  wait: waitThroughRecoveries,
};
