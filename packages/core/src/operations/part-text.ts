import { oneLine } from "@dogged/text";
import { shortCommit } from "../branch/describe-work.js";
import type { RunPart } from "../contracts/run-view.js";
import { counted, dollars, renderedText, table } from "./rendering.js";

/** Those that need a person or are at work come first, if there is no room for all. */
function chosen(parts: readonly RunPart[], most: number): RunPart[] {
  const rank = ({ status, concerns }: RunPart): number =>
    status === "blocked" ? 0 : status === "running" || status === "interrupted" ? 1 : concerns.length > 0 ? 2 : 3;
  const kept = new Set(parts.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  return parts.filter((part) => kept.has(part));
}

/** A run's parts as aligned lines, each with its state, commit, cost and concerns. `withMessages` adds why it stands so. */
export function partsText(parts: readonly RunPart[] = [], withMessages: boolean = true, most: number = 50): string {
  const shown = chosen(parts, most);
  const rows = shown.map(({ id, title, status, commit = "", cost, estimated, concerns }) => {
    const marks = concerns.length > 0 ? ` (${counted(concerns.length, "concern")})` : "";
    return [id, status, shortCommit(commit), cost ? dollars(cost, estimated) : "", `${oneLine(title, 70)}${marks}`];
  });
  const filled = (column: number): boolean => rows.some((row) => row[column] !== "");
  const lines = table(rows.map((row) => row.filter((_, column) => filled(column)))).flatMap((line, at) => {
    const message = withMessages ? shown[at]?.message : undefined;
    return message ? [line, `  ${oneLine(message, 300)}`] : [line];
  });
  return renderedText([...lines, ...(parts.length > most ? [`and ${parts.length - most} more: see --json`] : [])]);
}
