export { describeFailure } from "./describe-failure.js";
export {
  afterFailure,
  afterWait,
  agentAt,
  decideRetry,
  decideRetry as recoveryFor,
  mayHaveRefused,
  type RetryDecision,
  type RetryDecision as Recovery,
  type RetrySituation,
  type RetrySituation as RecoverySituation,
  type RetryState,
  situationOf,
  wasCutShort,
  withAgent,
} from "./retry-policy.js";
