import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../live/call.js";
import { Button, Problem } from "./basics.js";

interface DialogProps {
  readonly title: string;
  readonly confirm: string;
  readonly action: Action;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  readonly children: ComponentChildren;
  onSubmit(fields: Readonly<Record<string, string>>): void;
  onClose(): void;
}

/** A modal form. The browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function Dialog({ title, confirm, action, danger, disabled, children, ...on }: DialogProps): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog class="card" ref={ref} aria-label={title} onClose={on.onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          on.onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
        }}
      >
        <h2>{title}</h2>
        <div class="stack">{children}</div>
        <Problem error={action.error} />
        <footer class="buttons">
          <Button text="Close" onClick={on.onClose} />
          <button type="submit" class={danger ? "danger" : "primary"} disabled={disabled || action.busy}>
            {confirm}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
