// What a resume needs once a run has stopped at a limit.
import { dollars, whole } from "./format.js";
import type { View } from "./run.js";

export interface LimitField {
  /** As `resume` takes it. */
  readonly name: "maxTurns" | "maxCalls" | "maxTokens" | "maxCost" | "maxTime";
  readonly label: string;
  readonly limit: number | undefined;
  /** A new limit must be above this. */
  readonly used: number;
  /** Present if the run has reached this limit. */
  readonly suggested?: number | undefined;
}

const MINUTE = 60_000;

/** The limit that a run's own advice raises. That of a goal inside it is known from nowhere else. */
function advised({ hint = "" }: View): { name: string; value: number } | undefined {
  const [, name, value] = / resume \S+ --max-(turns|calls|tokens|cost|time) ([\d.]+)/.exec(hint) ?? [];
  return name ? { name: `max${name}`, value: Number(value) } : undefined;
}

/** Whether a plain resume would leave it at a limit. */
export const isAtLimit = (view: View): boolean =>
  view.status === "budget-limited" || (view.status === "blocked" && advised(view) !== undefined);

export function limitFields(view: View): LimitField[] {
  const { limits, calls, tokens, usage, timeMs, chargedTurns } = view;
  const advice = advised(view);
  // The advice is to double it.
  const turns = Number(chargedTurns ?? (advice?.name === "maxturns" ? advice.value / 2 : 0));
  const fields: LimitField[] = [
    { name: "maxTurns", label: "Turns", limit: limits.maxTurns, used: turns },
    { name: "maxCalls", label: "Agent calls", limit: limits.maxCalls, used: calls },
    { name: "maxTokens", label: "Tokens", limit: limits.maxTokens, used: tokens },
    { name: "maxCost", label: "Cost in dollars", limit: limits.maxCost, used: usage.cost ?? 0 },
    {
      name: "maxTime",
      label: "Minutes of work",
      limit: limits.maxTimeMs && limits.maxTimeMs / MINUTE,
      used: timeMs / MINUTE,
    },
  ];
  return fields
    .map((field) => {
      const { name, limit = Infinity, used } = field;
      const isAdvised = advice?.name === name.toLowerCase();
      return { ...field, suggested: isAdvised ? advice.value : used >= limit ? Math.ceil(2 * used) : undefined };
    })
    .filter(({ name, limit, suggested }) => name !== "maxTurns" || (limit ?? suggested) !== undefined);
}

export const amountOf = ({ name }: LimitField, value: number): string =>
  name === "maxCost" ? dollars(value) : whole(Math.ceil(value * 100) / 100);

function problemWith(field: LimitField, text: string, mayStay: boolean): string | undefined {
  const { name, limit = 0, used, suggested } = field;
  const least = suggested === undefined ? used : Math.max(used, limit);
  const above = `Give more than ${amountOf(field, least)}, or the run stops again at once.`;
  if (text === "") return suggested === undefined || mayStay ? undefined : above;
  const isWhole = name !== "maxCost" && name !== "maxTime";
  if (!(isWhole ? /^\d+$/ : /^(\d+(\.\d*)?|\.\d+)$/).test(text))
    return isWhole ? "Give a whole number, in digits alone." : "Give a number, such as 12.5.";
  return Number(text) > least ? undefined : above;
}

export interface RaisedLimits {
  readonly limits: Readonly<Record<string, number | string>>;
  /** By the name of the field. */
  readonly problems: Readonly<Record<string, string>>;
}

export function readLimits(view: View, typed: Readonly<Record<string, string>>): RaisedLimits {
  const limits: Record<string, number | string> = {};
  const problems: Record<string, string> = {};
  // The other tasks of a list can go on, though one stays at its limit.
  const mayStay = view.status === "blocked" && view.overview.parts !== undefined;
  for (const field of limitFields(view)) {
    const { name } = field;
    const text = typed[name]?.trim() ?? "";
    const problem = problemWith(field, text, mayStay);
    if (problem) problems[name] = problem;
    else if (text) limits[name] = name === "maxTime" ? `${Math.ceil(Number(text) * 60)}s` : Number(text);
  }
  return { limits, problems };
}
