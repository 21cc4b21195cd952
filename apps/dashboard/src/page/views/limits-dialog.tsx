import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, useAction } from "../live/call.js";
import { amountOf, type LimitField, limitFields, type RaisedLimits, readLimits } from "../model/limits.js";
import type { View } from "../model/run.js";
import { Dialog } from "../parts/dialog.js";

function Limit({ field, problem }: { field: LimitField; problem: string | undefined }): VNode {
  const { name, label, limit, used, suggested } = field;
  const isReached = suggested !== undefined;
  return (
    <div class="field">
      <label for={name}>
        {label} {isReached && <span class="badge warn">reached</span>}
      </label>
      <input
        id={name}
        name={name}
        inputMode="decimal"
        // biome-ignore lint/a11y/noAutofocus: a dialog gives the focus to one of its fields in any case
        autoFocus={isReached}
        defaultValue={isReached ? String(suggested) : ""}
        aria-invalid={problem !== undefined}
        aria-describedby={`${name}-note`}
      />
      <small id={`${name}-note`} class={problem && "bad toned"} role={problem ? "alert" : undefined}>
        {problem ?? `${amountOf(field, used)} used${limit === undefined ? "" : ` of ${amountOf(field, limit)}`}`}
      </small>
    </div>
  );
}

export function LimitsDialog({ view, onClose }: { view: View; onClose(): void }): VNode {
  const action = useAction();
  const [problems, setProblems] = useState<RaisedLimits["problems"]>({});
  const resume = (typed: Readonly<Record<string, string>>): void => {
    const { limits, problems } = readLimits(view, typed);
    setProblems(problems);
    if (Object.keys(problems).length === 0) action.perform(() => call("resume", { id: view.id, limits }), onClose);
  };
  return (
    <Dialog title="Resume with higher limits" confirm="Resume" action={action} onSubmit={resume} onClose={onClose}>
      <p class="muted">Each limit counts from the start of the run. A field left empty keeps its limit.</p>
      <div class="fields">
        {limitFields(view).map((field) => (
          <Limit key={field.name} field={field} problem={problems[field.name]} />
        ))}
      </div>
    </Dialog>
  );
}
