import type { RunPart } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, useAction } from "../live/call.js";
import { offers, type View } from "../model/run.js";
import { Button, Text } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";

const LABELS = { send: "Answer", retry: "Retry", skip: "Skip" };
type Name = keyof typeof LABELS;

const EFFECTS = {
  retry: "It starts anew, from the branch as it stands.",
  skip: "It is left out, and the tasks that need it go ahead without it.",
};

/** What a person can do about one task that has stopped. */
export function TaskActions({ view, part: { id: task, status } }: { view: View; part: RunPart }): VNode | null {
  const [open, setOpen] = useState<Name | undefined>(undefined);
  const action = useAction();
  if (status !== "blocked" && status !== "skipped") return null;
  const { id } = view;
  const question = view.overview.questions.find(({ node }) => node === task);
  const names: Name[] = status === "skipped" ? ["retry"] : question ? ["send", "retry", "skip"] : ["retry", "skip"];
  const close = (): void => setOpen(undefined);
  const submit = (name: Name, text: string): void =>
    action.perform(
      (requestId) =>
        name === "send" ? call(name, { id, requestId, task, text }) : call(name, { id, requestId, task }),
      close,
    );
  return (
    <>
      <div class="buttons">
        {names
          .filter((name) => offers(view, name))
          .map((name) => (
            <Button key={name} text={LABELS[name]} onClick={() => setOpen(name)} />
          ))}
      </div>
      {open && (
        <Dialog
          title={`${LABELS[open]} ${task}`}
          confirm={LABELS[open]}
          action={action}
          onSubmit={({ text = "" }) => submit(open, text)}
          onClose={close}
        >
          <Text text={open === "send" ? (question?.body ?? "") : EFFECTS[open]} />
          {open === "send" && <textarea name="text" aria-label="Your answer" rows={4} required />}
        </Dialog>
      )}
    </>
  );
}
