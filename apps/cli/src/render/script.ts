import { clip, type RunView, type ScriptView } from "@dogged/sdk";
import type { Fact } from "./run.js";

const MOST_LINES = 10;
const LONGEST_RESULT = 10_000;

const oneLine = (text: string): string => clip(text.trim().split("\n", 1)[0] ?? "", 200);

function some(lines: readonly string[]): string {
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more, which --json lists`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].join("\n");
}

function resultText(result: unknown): string {
  const text = typeof result === "string" ? result : JSON.stringify(result, null, 2);
  return text.length > LONGEST_RESULT ? `${clip(text, LONGEST_RESULT)}\n(--json gives all of it)` : text;
}

export function scriptFacts(view: RunView): Fact[] {
  const { phases, failedCalls, misses, drift, versions, approvals, questions, result } = view as ScriptView;
  const names = phases.map(({ name }) => name);
  const latest = versions.at(-1);
  return [
    ["phases", (names.length > MOST_LINES ? ["…", ...names.slice(-MOST_LINES)] : names).join(" → ")],
    ["edited", latest && versions.length > 1 && `version ${versions.length}, kept in ${latest.copy}`],
    ["not reused", some(misses.map(({ call, label, message }) => `${call} (${label}): ${message}`))],
    ["failed", some(failedCalls.map(({ call, label, error }) => `${call} (${label}): ${oneLine(error)}`))],
    ["changed since", some(drift)],
    ["to approve", some(approvals.map(({ node, message }) => `${node}: ${message}`))],
    ["to answer", some(questions.map(({ id, body }) => `${id}: ${body}`))],
    ["result", result !== undefined && resultText(result)],
  ];
}
