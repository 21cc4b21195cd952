import { clip, counted, dollars, type Line, type Style, styled, table } from "@dogged/core";
import type { RerunPlan } from "../rerun/plan.js";

const MOST_ROWS = 200;
const STYLES: Readonly<Record<string, Style>> = { reset: "yellow", reuse: "green", blocked: "red", unclaimed: "red" };

/** The second column is coloured by its value. */
function section(head: readonly string[], rows: readonly (readonly string[])[]): Line[] {
  if (rows.length === 0) return [];
  const lines = table([head, ...rows.slice(0, MOST_ROWS)], (cell, column, row) =>
    row === 0 ? "dim" : column === 1 ? STYLES[cell] : undefined,
  );
  return [...lines, ...(rows.length > MOST_ROWS ? [`… and ${rows.length - MOST_ROWS} more; see --json`] : []), ""];
}

function nodeRow({ id, action, reason, path, after, mayReuse }: RerunPlan["nodes"][number]): string[] {
  if (path !== undefined) return [id, action, `stale: ${path}`];
  if (after === undefined) return [id, action, reason.replaceAll("-", " ")];
  return [id, action, `after ${after}${mayReuse ? "; kept if its inputs turn out the same" : ""}`];
}

function driftRows({ drift, unchecked }: RerunPlan): string[][] {
  const unseen = new Set(unchecked);
  return drift.map(({ path, verdict, node, atRiskFrom }) => {
    const notes = [
      node,
      unseen.has(path) && "its checks do not run again",
      atRiskFrom && `${atRiskFrom} may overwrite it`,
    ];
    return [path, verdict, notes.filter(Boolean).join("; ")];
  });
}

function verdictLines({ ok, reset, reused, saved, risk, blockers, commands, fingerprint }: RerunPlan): Line[] {
  if (!ok) {
    const why = blockers.map(({ code, message }) => [
      styled("red", "blocked:"),
      ` ${message} `,
      styled("dim", `[${code}]`),
    ]);
    return [...why, "What would work:", ...commands.map((command) => `  ${command}`)];
  }
  const saving = `${counted(saved.calls, "agent call")}${saved.cost > 0 ? ` and ${dollars(saved.cost)}` : ""}`;
  return [
    `Resets ${reset.length} and reuses ${reused.length}, which saves ${saving}. Risk: ${risk}.`,
    `To do exactly this: ${commands[0]} --expect ${fingerprint}`,
  ];
}

export function planLines(plan: RerunPlan): Line[] {
  const { restored = [], kept = [] } = plan.rollback ?? {};
  const files = [...restored.map((path) => [path, "undone"]), ...kept.map((path) => [path, "kept"])];
  return [
    ...section(["NODE", "ACTION", "WHY"], plan.nodes.map(nodeRow)),
    ...section(["CHANGED", "VERDICT", "NODE"], driftRows(plan)),
    ...section(["FILE", "ROLLBACK"], files),
    ...verdictLines(plan),
  ];
}

export function briefPlan(plan: RerunPlan): string[] {
  const { parent, ok, reset, reused, reasons, drift, unchecked = [], commands, fingerprint } = plan;
  const lists = {
    "Runs again": reset,
    Reused: reused,
    Reasons: reasons,
    "Changed since": drift.map(({ path }) => path),
    "Not seen by the checks of the reused node that made them": unchecked,
  };
  const lines = Object.entries({ ...lists, "Would work": ok ? [] : commands }).flatMap(([name, items]) =>
    items.length > 0 ? `${name}: ${clip(items.join(", "), 1000)}` : [],
  );
  return [
    `A rerun of ${parent} ${ok ? `can start. Its fingerprint, for \`expect\`, is ${fingerprint}` : "is blocked"}.`,
    ...lines,
  ];
}
