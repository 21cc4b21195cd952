import type { RunPart } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LineOptions } from "../change/lines.js";
import { useAction } from "../live/call.js";
import { go } from "../live/route.js";
import { counted } from "../model/format.js";
import type { View } from "../model/run.js";
import { Button, Text } from "../parts/basics.js";
import { Dialog } from "../parts/dialog.js";
import { type Draft, type Drafts, inOrder, messageOf, placeText } from "./drafts.js";
import { type Recipient, recipientOf } from "./recipient.js";

/** The draft that was just begun, which gets the focus once it is drawn. */
let begun: string | undefined;

function RemoveButton({ draft, drafts }: { draft: Draft; drafts: Drafts }): VNode {
  const remove = (): void => drafts.update((all) => all.filter(({ key }) => key !== draft.key));
  return (
    <Button class="quiet" text="Remove" aria-label={`Remove the comment on ${placeText(draft)}`} onClick={remove} />
  );
}

function Editor({ draft, drafts }: { draft: Draft; drafts: Drafts }): VNode {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const box = ref.current;
    if (box && box.value !== draft.text) box.value = draft.text;
    if (begun !== draft.key) return;
    begun = undefined;
    box?.focus();
  });
  const keep = (text: string): void =>
    drafts.update(
      (all) => all.map((each) => (each.key === draft.key ? { ...each, text } : each)),
      Boolean(text.trim()) === Boolean(draft.text.trim()),
    );
  return (
    <div class="draft">
      <textarea
        ref={ref}
        aria-label={`Comment on ${placeText(draft)}`}
        placeholder="What should change here?"
        rows={2}
        onInput={(event) => keep(event.currentTarget.value)}
      />
      <RemoveButton draft={draft} drafts={drafts} />
    </div>
  );
}

/** The drafts below their lines, and the way to begin one. */
export function commenting(drafts: Drafts, part: string | undefined): Required<LineOptions> {
  const shown = drafts.read().filter((draft) => draft.part === part);
  return {
    notes: shown.map((draft) => ({ ...draft, content: <Editor draft={draft} drafts={drafts} /> })),
    onComment(place, code): void {
      const key = `${part ?? ""} ${placeText(place)}`;
      begun = key;
      drafts.update((all) =>
        all.some((each) => each.key === key) ? all : [...all, { ...place, key, part, code, text: "" }],
      );
    },
  };
}

interface SendProps {
  readonly id: string;
  readonly to: Recipient | string;
  readonly written: readonly Draft[];
  readonly drafts: Drafts;
  onClose(isSent?: boolean): void;
}

function SendDialog({ id, to, written, drafts, onClose }: SendProps): VNode {
  const action = useAction();
  const { button, effect } = typeof to === "string" ? { button: "Send", effect: "They stay here as drafts." } : to;
  function send({ remark = "" }): void {
    if (typeof to === "string") return;
    action.perform(
      (requestId) => to.send(messageOf(remark, written), requestId),
      (run) => {
        drafts.update((all) => all.filter((draft) => written.every(({ key }) => key !== draft.key)));
        onClose(true);
        if (run.id !== id) go({ run: run.id, tab: "review" });
      },
    );
  }
  const whyNot = typeof to === "string" ? to : undefined;
  return (
    <Dialog title="Ask for changes" confirm={button} {...{ action, whyNot }} onSubmit={send} onClose={() => onClose()}>
      <p class="muted">{effect}</p>
      <textarea
        name="remark"
        aria-label="About the whole change"
        placeholder={`About the whole change${written.length > 0 ? " (optional)" : ""}`}
        rows={3}
        required={written.length === 0}
      />
      {inOrder(written).map((draft) => (
        <div key={draft.key} class="draft">
          <div>
            <code class="muted">{placeText(draft)}</code>
            <Text text={draft.text} />
          </div>
          <RemoveButton draft={draft} drafts={drafts} />
        </div>
      ))}
    </Dialog>
  );
}

/** Stays in sight at the bottom of the window. In a task's change, it sends only that task's comments. */
export function CommentBar({
  view,
  part,
  drafts,
}: {
  view: View;
  part: RunPart | undefined;
  drafts: Drafts;
}): VNode | null {
  const [state, setState] = useState<"open" | "sent" | undefined>(undefined);
  const to = recipientOf(view, part);
  const written = drafts.read().filter((draft) => draft.text.trim() && (!part || draft.part === part.id));
  if (typeof to === "string" && written.length === 0 && state !== "sent") return null;
  const usual = state === "sent" ? "Your comments were sent." : "Click a line's number to comment on it.";
  const kept = drafts.areStored ? "" : " This browser does not store them, so a reload would lose them.";
  return (
    <div class={`card comment-bar ${written.length > 0 ? "with-drafts" : ""}`}>
      <p role="status" aria-label="Comments" class={written.length > 0 ? undefined : "muted"}>
        {written.length > 0 ? `${counted(written.length, "comment")} not yet sent.${kept}` : usual}
      </p>
      <Button
        icon="message"
        text="Ask for changes"
        class={written.length > 0 ? "primary" : ""}
        onClick={() => setState("open")}
      />
      {state === "open" && (
        <SendDialog
          {...{ id: view.id, to, written, drafts }}
          onClose={(isSent) => setState((now) => (isSent ? "sent" : now === "open" ? undefined : now))}
        />
      )}
    </div>
  );
}
