import { hasCode } from "@dogged/errors";

/** Whether a full disk or quota is the error, or one of its causes. */
export function isDiskFull(error: unknown): boolean {
  return hasCode(error, "ENOSPC", "EDQUOT") || (error instanceof Error && isDiskFull(error.cause));
}
