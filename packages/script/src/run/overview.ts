import { clip, firstLine, firstLines, isFinal, type RunOverview, type RunState } from "@dogged/core";
import type { ScriptData } from "./state.js";
import { view } from "./view.js";

const MOST_PHASES = 10;
const LONGEST_RESULT = 10_000;

function resultText(result: unknown): string {
  const text = typeof result === "string" ? result : (JSON.stringify(result, null, 2) ?? "");
  return text.length > LONGEST_RESULT ? `${clip(text, LONGEST_RESULT)}\n(--json gives all of it)` : text;
}

export function overview(run: Readonly<RunState<ScriptData>>): Partial<RunOverview> {
  const { phases, failedCalls, misses, drift, versions, approvals, questions, result } = view(run);
  const names = phases.map(({ name }) => name);
  const latest = versions.length > 1 ? versions.at(-1) : undefined;
  const failed = failedCalls.map(({ call, label, error }) => `${call} (${label}): ${firstLine(error, 200)}`);
  return {
    progress: names.length > 0 ? `phase: ${firstLine(names.at(-1) ?? "", 60)}` : undefined,
    approvals,
    questions,
    actions: isFinal(run.outcome?.status) ? [] : ["send"],
    facts: [
      { name: "phases", text: (names.length > MOST_PHASES ? ["…", ...names.slice(-MOST_PHASES)] : names).join(" → ") },
      { name: "edited", text: latest && `version ${versions.length}, kept in ${latest.copy}` },
      {
        name: "not reused",
        text: firstLines(misses.map(({ call, label, message }) => `${call} (${label}): ${message}`)),
      },
      { name: "failed", text: firstLines(failed) },
      { name: "changed since", text: firstLines(drift) },
      { name: "result", text: resultText(result), isResult: true },
    ],
  };
}
