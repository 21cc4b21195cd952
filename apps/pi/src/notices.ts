import type { ChatNotice } from "@dogged/sdk";
import { DOGGED, type Pi, type PiContext } from "./pi.js";

/** How long pi has to put a message that it accepted into the session. */
const ARRIVAL_MS = 5000;

/**
 * Delivers notices to one session. pi acknowledges nothing, and drops queued messages when the user aborts, so a notice
 * is sent only to an idle session and counts only once its key is among the session's entries.
 */
export function noticeSender(
  pi: Pi,
  context: PiContext,
  now: () => number,
): (notice: ChatNotice, wake: boolean) => boolean {
  const sentAt = new Map<string, number>();
  const hasArrived = (key: string): boolean =>
    context.sessionManager.getEntries().some((entry) => entry.customType === DOGGED && entry.details?.key === key);
  return ({ key, text, run }, wake) => {
    if (hasArrived(key)) return true;
    const earlier = sentAt.get(key);
    if (!context.isIdle() || (earlier !== undefined && now() - earlier < ARRIVAL_MS)) return false;
    sentAt.set(key, now());
    const message = { customType: DOGGED, content: text, display: true, details: { key, id: run.id } };
    // If no turn could be started for it the first time, it is now simply added.
    pi.sendMessage(message, { triggerTurn: wake && earlier === undefined });
    return hasArrived(key);
  };
}
