export type { Drift, NodeRecord, Outcome, PlanInput, PlanNode, RerunRequest } from "./input.js";
export type {
  Blocker,
  BlockerCode,
  DriftVerdict,
  NodePlan,
  NodeReason,
  Plan,
  ReasonCode,
  Risk,
  Suggestion,
  Verdict,
} from "./plan.js";
export { planRerun } from "./plan-rerun.js";
