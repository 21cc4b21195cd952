import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, useAction } from "../live/call.js";
import { duration } from "../model/format.js";
import { offers, type View } from "../model/run.js";
import { Button, Problem, Text } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";
import { FormButtons } from "./forms.js";
import { RerunDialog } from "./rerun-dialog.js";

interface Props {
  readonly view: View;
  onClose(): void;
}

function SendDialog({ view: { id }, onClose }: Props): VNode {
  const action = useAction();
  const send = ({ text = "" }): void => action.perform((requestId) => call("send", { id, requestId, text }), onClose);
  return (
    <Dialog title="Send a message" confirm="Send" action={action} onSubmit={send} onClose={onClose}>
      <p class="muted">It answers what the run has asked, or is kept for its next turn. It interrupts nothing.</p>
      <textarea name="text" aria-label="Message" rows={5} required />
    </Dialog>
  );
}

function CancelDialog({ view: { id }, onClose }: Props): VNode {
  const action = useAction();
  const cancel = (): void => action.perform((requestId) => call("cancel", { id, requestId }), onClose);
  return (
    <Dialog title={`Cancel ${id}?`} confirm="Cancel the run" danger action={action} onSubmit={cancel} onClose={onClose}>
      <p>It ends for good, and cannot be resumed. The files stay as they are.</p>
    </Dialog>
  );
}

const LIMITS = [
  ["maxTurns", "Turns"],
  ["maxRejections", "Rejected claims"],
  ["maxFailures", "Failed calls"],
  ["maxCalls", "Agent calls"],
  ["maxTokens", "Tokens"],
  ["maxCost", "Cost in dollars"],
] as const;

function LimitsDialog({ view: { id, limits, message }, onClose }: Props): VNode {
  const action = useAction();
  const resume = (fields: Readonly<Record<string, string>>): void => {
    const given = Object.entries(fields).filter(([, text]) => text !== "");
    const raised = Object.fromEntries(given.map(([name, text]) => [name, name === "maxTime" ? text : Number(text)]));
    action.perform(() => call("resume", { id, limits: raised }), onClose);
  };
  return (
    <Dialog title="Resume with higher limits" confirm="Resume" action={action} onSubmit={resume} onClose={onClose}>
      <Text text={message ?? ""} />
      <p class="muted">A field left empty keeps its limit.</p>
      <div class="fields">
        {LIMITS.map(([name, label]) => (
          <label key={name}>
            {label}
            <input name={name} type="number" min="0" step="any" placeholder={String(limits[name] ?? "")} />
          </label>
        ))}
        <label>
          Time, such as 2h
          <input name="maxTime" placeholder={limits.maxTimeMs ? duration(limits.maxTimeMs) : ""} />
        </label>
      </div>
    </Dialog>
  );
}

const DIALOGS = { send: SendDialog, cancel: CancelDialog, limits: LimitsDialog, rerun: RerunDialog };

/** These have buttons and dialogs of their own. */
const BUILT_IN = ["pause", "resume", "send", "rerun", "cancel", "approve", "reject"];
const BESIDE_TASKS = ["retry", "skip"];

export function Actions({ view }: { view: View }): VNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS | undefined>(undefined);
  const action = useAction();
  const { id, status, reason } = view;
  const can = Object.fromEntries(BUILT_IN.map((name) => [name, offers(view, name)]));
  const elsewhere = view.overview.parts ? [...BUILT_IN, ...BESIDE_TASKS] : BUILT_IN;
  const others = view.overview.actions.filter((name) => !elsewhere.includes(name));
  const atLimit = status === "budget-limited" || (status === "blocked" && reason?.startsWith("max-"));
  const toggle = (): void => {
    if (can.pause) action.perform((requestId) => call("pause", { id, requestId }));
    else if (atLimit) setOpen("limits");
    else action.perform(() => call("resume", { id }));
  };
  const Open = open && DIALOGS[open];
  return (
    <>
      <div class="buttons">
        {(can.pause || can.resume) && (
          <Button
            icon={action.busy ? "busy" : can.pause ? "pause" : "play"}
            text={can.pause ? "Pause" : "Resume"}
            class={can.resume ? "primary" : ""}
            aria-disabled={action.busy}
            onClick={toggle}
          />
        )}
        {can.send && <Button icon="message" text="Message" onClick={() => setOpen("send")} />}
        {can.rerun && <Button icon="again" text="Rerun" onClick={() => setOpen("rerun")} />}
        {others.length > 0 && <FormButtons id={id} names={others} />}
        {can.cancel && <Button icon="stop" text="Cancel" onClick={() => setOpen("cancel")} />}
      </div>
      <Problem error={action.error} />
      {Open && <Open view={view} onClose={() => setOpen(undefined)} />}
    </>
  );
}
