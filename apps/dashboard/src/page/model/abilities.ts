import type { View } from "./run.js";
import { isActive, isFinal } from "./status.js";

export type Abilities = Readonly<Record<"pause" | "resume" | "cancel" | "send" | "decide" | "rerun", boolean>>;

/** What is worth offering. The operation has the last word. A run inside another is driven through that one. */
export function abilitiesOf({ status, kind, parent, imported, child, approvals }: View, now: number): Abilities {
  const isOwn = !imported && child === undefined;
  const isOpen = isOwn && !isFinal(status);
  const isDriven = isOpen && parent === undefined;
  const onlyAsks = status === "awaiting-approval" && approvals?.every(({ expiresAt = Infinity }) => expiresAt > now);
  return {
    pause: isDriven && isActive(status),
    resume: isDriven && !isActive(status) && !onlyAsks,
    cancel: isDriven,
    send: isOpen && (kind === "goal" || kind === "script"),
    decide: isOpen,
    rerun: isOwn && kind === "dag" && parent === undefined && !isActive(status),
  };
}
