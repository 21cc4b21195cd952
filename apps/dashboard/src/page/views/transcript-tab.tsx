import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { go, type Route } from "../live/route.js";
import { useTranscript } from "../live/transcript.js";
import { isChore, type Run, stepName } from "../model/run.js";
import { Empty, Problem } from "../parts/basics.js";
import { Log } from "../parts/log.js";

const MOST_OFFERED = 200;

/** Ends the transcript of a step whose runner has died. */
export function CutOff(): VNode {
  return (
    <p class="notice warn cut-off">
      The run was interrupted, so this has no result yet. Its tokens and cost are counted when you resume the run.
    </p>
  );
}

export function StepLog({ run, step }: { run: Run; step: string | undefined }): VNode {
  const { entries, ended, error } = useTranscript(run, step);
  const { status, openSteps } = run.view;
  const isCutOff = status === "interrupted" && openSteps.some((open) => step === undefined || open.step === step);
  const nothing = ended && !isCutOff ? "Nothing was said." : "Nothing yet.";
  return (
    <>
      <Problem error={error} />
      {entries.length > 0 ? <Log entries={entries} /> : <Empty>{nothing}</Empty>}
      {isCutOff && <CutOff />}
    </>
  );
}

export function TranscriptTab({ run, route: { step } }: { run: Run; route: Route }): VNode {
  const { id } = run.view;
  const offered = useMemo(() => {
    const latest = [...run.steps.values()].filter((each) => !isChore(each.step)).slice(-MOST_OFFERED);
    const names = new Map(latest.map((each) => [each.step, stepName(each, run)]));
    return [...(step === undefined || names.has(step) ? names : names.set(step, step))];
  }, [run.steps, step]);
  return (
    <div class="card fill transcript">
      <div class="toolbar">
        <select
          aria-label="Step"
          value={step ?? ""}
          onChange={(event) => go({ run: id, tab: "transcript", step: event.currentTarget.value || undefined })}
        >
          <option value="">All steps</option>
          {offered.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <StepLog key={step} run={run} step={step} />
    </div>
  );
}
