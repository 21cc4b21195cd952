import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../live/call.js";
import { pageHref } from "../live/route.js";
import { Button, Problem } from "./basics.js";

interface DialogProps {
  readonly title: string;
  readonly confirm: string;
  readonly action: Action;
  readonly danger?: boolean;
  /** Why it cannot be confirmed now. */
  readonly whyNot?: string | undefined;
  readonly children: ComponentChildren;
  onSubmit(fields: Fields): void;
  onClose(): void;
}

type Fields = Readonly<Record<string, string>>;

/** What was typed into each dialog and not yet sent, by the page and the dialog's title. */
const drafts = new Map<string, Fields>();

const fieldsOf = (form: HTMLFormElement): Fields => Object.fromEntries(new FormData(form)) as Fields;

function restore(dialog: HTMLElement, draft: Fields): void {
  for (const field of dialog.querySelectorAll<HTMLInputElement>("textarea, select, input:not([type])")) {
    if (Object.hasOwn(draft, field.name)) field.value = draft[field.name] ?? "";
  }
}

/**
 * A modal form. The browser keeps the focus inside, closes it on Escape, and gives the focus back. What was typed is
 * there again when it is next opened, unless its action has succeeded.
 */
export function Dialog({ title, confirm, action, danger, whyNot, children, ...on }: DialogProps): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  const key = `${pageHref()} ${title}`;
  const keep = (): void => {
    const form = ref.current?.querySelector("form");
    if (form) drafts.set(key, fieldsOf(form));
  };
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (dialog) restore(dialog, drafts.get(key) ?? {});
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  useLayoutEffect(() => {
    if (action.busy) drafts.delete(key);
    else if (action.error) keep();
  }, [action.busy]);
  return (
    <dialog class="card" ref={ref} aria-label={title} onClose={on.onClose}>
      <form
        class="stack"
        onInput={keep}
        onSubmit={(event) => {
          event.preventDefault();
          on.onSubmit(fieldsOf(event.currentTarget));
        }}
      >
        <h2>{title}</h2>
        <div class="stack">{children}</div>
        <Problem error={action.error} />
        <footer class="buttons">
          {whyNot && (
            <p class="muted" role="status">
              {whyNot}
            </p>
          )}
          <Button text="Close" onClick={on.onClose} />
          <button type="submit" class={danger ? "danger" : "primary"} disabled={whyNot !== undefined || action.busy}>
            {confirm}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
