import {
  type Alert,
  clip,
  counted,
  firstLine,
  firstLines,
  isFinal,
  listed,
  type RunOverview,
  type RunState,
} from "@dogged/core";
import { type ScriptData, stepOf } from "./state.js";
import { LONGEST_TOLD, view } from "./view.js";

const MOST_PHASES = 10;
const MOST_ALERTS = 20;
const LONGEST_RESULT = 10_000;

function resultText(result: unknown): string {
  const text = typeof result === "string" ? result : (JSON.stringify(result, null, 2) ?? "");
  return text.length > LONGEST_RESULT ? `${clip(text, LONGEST_RESULT)}\n(--json gives all of it)` : text;
}

function alertsOf({ data, outcome }: Readonly<RunState<ScriptData>>): Alert[] {
  const waiting = isFinal(outcome?.status) ? [] : data.mailbox.unasked;
  const changed = data.drift.length > 0 ? [listed(data.drift, MOST_ALERTS)] : [];
  return [
    ...waiting.slice(0, MOST_ALERTS).map((text) => ({
      title: "This message waits, and will answer the script's next question",
      text: clip(text, LONGEST_TOLD),
    })),
    ...changed.map((text) => ({ title: "Changed since a finished call wrote them, and left as they are", text })),
    ...Object.values(data.failures)
      .slice(0, MOST_ALERTS)
      .map(({ call, label, error }) => {
        const execution = data.calls[call]?.execution;
        return {
          title: `${call} (${label}) failed`,
          text: clip(error, 600),
          step: execution && stepOf(call, execution),
        };
      }),
  ];
}

export function overview(run: Readonly<RunState<ScriptData>>): Partial<RunOverview> {
  const { phases, failedCalls, misses, drift, versions, approvals, questions, result } = view(run);
  const names = phases.map(({ name }) => name);
  const latest = versions.length > 1 ? versions.at(-1) : undefined;
  const failed = failedCalls.map(({ call, label, error }) => `${call} (${label}): ${firstLine(error, 200)}`);
  const progress = [
    names.length > 0 && `phase: ${firstLine(names.at(-1) ?? "", 60)}`,
    failed.length > 0 && counted(failed.length, "failed call"),
  ];
  return {
    progress: progress.filter(Boolean).join("; ") || undefined,
    alerts: alertsOf(run),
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
      {
        name: "unread",
        text: firstLines(run.data.mailbox.unasked.map((text) => firstLine(text, 200))),
        isResult: true,
      },
      { name: "changed since", text: firstLines(drift) },
      { name: "result", text: resultText(result), isResult: true },
    ],
  };
}
