import type { RerunPlan } from "@dogged/sdk";
import { inert, paint, type Style } from "../output.js";

const MOST_ROWS = 200;
const STYLES: Readonly<Record<string, Style>> = { reset: "yellow", reuse: "green", blocked: "red", unclaimed: "red" };

/** A path may hold a line break, which must not start a row. */
const cellOf = (text: string): string => (/[\n\t]/.test(text) ? JSON.stringify(text) : text);

/** The second column is coloured by its value. */
function table(head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  const shown = [head, ...rows.slice(0, MOST_ROWS).map((row) => row.map(cellOf))];
  const widths = head.map((_, column) => Math.max(...shown.map((row) => row[column]?.length ?? 0)));
  const lines = shown.map((row, index) =>
    row
      .map((cell, column) => {
        const style = index === 0 ? "dim" : column === 1 ? STYLES[cell] : undefined;
        return paint(style, column === head.length - 1 ? cell : cell.padEnd(widths[column] ?? 0));
      })
      .join("  ")
      .trimEnd(),
  );
  return [...lines, ...(rows.length > MOST_ROWS ? [`… and ${rows.length - MOST_ROWS} more; see --json`] : []), ""];
}

function whyOf({ reason, path, after, mayReuse }: RerunPlan["nodes"][number]): string {
  if (path !== undefined) return `stale: ${path}`;
  if (after !== undefined) return `after ${after}${mayReuse ? "; kept if its inputs turn out the same" : ""}`;
  return reason.replaceAll("-", " ");
}

function noteOf({ node, atRiskFrom }: RerunPlan["drift"][number]): string {
  return [node, atRiskFrom && `${atRiskFrom} may overwrite it`].filter(Boolean).join("; ");
}

export function renderPlan(plan: RerunPlan): string {
  const { ok, nodes, drift, rollback, saved, risk, blockers, commands, fingerprint } = plan;
  const { restored = [], kept = [] } = rollback ?? {};
  const cost = saved.cost > 0 ? ` and $${saved.cost.toFixed(saved.cost < 0.1 ? 4 : 2)}` : "";
  const total = `Resets ${plan.reset.length} and reuses ${plan.reused.length}, which saves ${saved.calls} agent call${saved.calls === 1 ? "" : "s"}${cost}. Risk: ${risk}.`;
  const verdict = ok
    ? [total, inert(`To do exactly this: ${commands[0]} --expect ${fingerprint}`)]
    : [
        ...blockers.map(
          ({ code, message }) => `${paint("red", "blocked:")} ${inert(message)} ${paint("dim", `[${code}]`)}`,
        ),
        "What would work:",
        ...commands.map((command) => inert(`  ${command}`)),
      ];
  return [
    ...table(
      ["NODE", "ACTION", "WHY"],
      nodes.map((node) => [node.id, node.action, whyOf(node)]),
    ),
    ...table(
      ["CHANGED", "VERDICT", "NODE"],
      drift.map((entry) => [entry.path, entry.verdict, noteOf(entry)]),
    ),
    ...table(
      ["FILE", "ROLLBACK"],
      [...restored.map((path) => [path, "undone"]), ...kept.map((path) => [path, "kept"])],
    ),
    ...verdict,
  ].join("\n");
}
