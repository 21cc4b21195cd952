import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, useAction } from "../live/call.js";
import { isAtLimit } from "../model/limits.js";
import { needsAnswer, offers, type View } from "../model/run.js";
import { Button, Problem } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";
import { FormButtons } from "./forms.js";
import { LimitsDialog } from "./limits-dialog.js";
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
      <p class="muted">
        It answers what the run has asked. If nothing is asked, a goal's agent gets it with its next turn, and a script
        takes it as the answer to its next question. It interrupts nothing.
      </p>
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

const DIALOGS = { send: SendDialog, cancel: CancelDialog, limits: LimitsDialog, rerun: RerunDialog };

/** These have buttons and dialogs of their own. */
const BUILT_IN = ["pause", "resume", "send", "rerun", "cancel", "approve", "reject"];
const IN_REVIEW = ["apply", "ship", "force", "revise"];
const BESIDE_TASKS = ["retry", "skip"];

export function Actions({ view }: { view: View }): VNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS | undefined>(undefined);
  const action = useAction();
  const { id } = view;
  const can = Object.fromEntries(BUILT_IN.map((name) => [name, offers(view, name)]));
  if (needsAnswer(view)) Object.assign(can, { resume: false, send: false });
  const elsewhere = view.overview.parts ? [...BUILT_IN, ...BESIDE_TASKS] : BUILT_IN;
  const others = view.overview.actions.filter((name) => ![...elsewhere, ...IN_REVIEW].includes(name));
  const toggle = (): void => {
    if (can.pause) action.perform((requestId) => call("pause", { id, requestId }));
    else if (isAtLimit(view)) setOpen("limits");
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
