import type { Dogged } from "@dogged/sdk";
import { inert, paint } from "../output.js";

type ResultOf<Name extends "doctor" | "gc"> = Awaited<ReturnType<Dogged[Name]>>;

const STYLES = { ok: "green", note: "yellow", problem: "red" } as const;

export function renderFindings({ findings }: ResultOf<"doctor">): string {
  return findings
    .map(({ area, level, message, fix }) => {
      const remedy = fix ? `\n${" ".repeat(20)}${paint("cyan", "fix:")} ${inert(fix)}` : "";
      return `${paint(STYLES[level], level.padEnd(9))}${area.padEnd(11)}${inert(message)}${remedy}`;
    })
    .join("\n");
}

export function renderCollection({ dryRun, removed, removedWorktrees, kept, snapshotsPruned }: ResultOf<"gc">): string {
  const verb = dryRun ? "Would remove" : "Removed";
  const lines = [
    ...[...removed, ...removedWorktrees].map((name) => `${verb} ${name}`),
    ...kept.map(({ id, reason }) => `Kept ${id}: ${reason}`),
  ];
  if (lines.length === 0) lines.push("No run is old enough to remove.");
  if (!dryRun && !snapshotsPruned && removed.length > 0)
    lines.push("Their snapshots go with the next gc at which no run is at work.");
  return inert(lines.join("\n"));
}
