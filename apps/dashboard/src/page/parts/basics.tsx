import type { ErrorData } from "@dogged/errors";
import type { ButtonHTMLAttributes, ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { percent, whole, words } from "../model/format.js";
import { NODE_STATUSES, toneOf } from "../model/status.js";
import { Icon, type IconName } from "./icon.js";

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement> & { readonly icon?: IconName; readonly text?: string };

/** Unlike a bare `button`, it submits no form unless its `type` says so. */
export function Button({ icon, text, ...attributes }: ButtonProps): VNode {
  return (
    <button type="button" {...attributes}>
      {icon && <Icon name={icon} />} {text}
    </button>
  );
}

interface SearchProps {
  readonly label: string;
  readonly placeholder?: string;
  readonly value?: string;
  /** `text` is what was typed, trimmed and in lower case. */
  search(text: string, typed: string): void;
  onEnter?(): void;
}

export function Search({ label, search, onEnter, ...shown }: SearchProps): VNode {
  const onInput = (event: Event): void => {
    const { value } = event.target as HTMLInputElement;
    search(value.trim().toLowerCase(), value);
  };
  const onKeyDown = ({ key }: KeyboardEvent): unknown => key === "Enter" && onEnter?.();
  return (
    <input type="search" aria-label={label} placeholder={label} {...shown} onInput={onInput} onKeyDown={onKeyDown} />
  );
}

/** A success with concerns, or with other caveats, does not look like a plain one. */
export function Badge({ status, concerns = 0 }: { status: string; concerns?: number }): VNode {
  const tone = toneOf(status) === "good" && concerns > 0 ? "warn" : toneOf(status);
  return (
    <span class={`badge ${tone}`}>
      <Icon name={status === "paused" ? "pause" : tone} />
      {words(status)}
    </span>
  );
}

export function Mark({ status }: { status: string }): VNode {
  const tone = toneOf(status);
  return (
    <span class={`mark ${tone}`} role="img" aria-label={words(status)}>
      <Icon name={tone} />
    </span>
  );
}

export function Problem({ error }: { error: ErrorData | undefined }): VNode | null {
  if (!error) return null;
  return (
    <div class="notice bad" role="alert">
      <p class="prose">{error.message}</p>
      <p class="prose muted">{error.hint}</p>
    </div>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Pending({ error }: { error: ErrorData | undefined }): VNode {
  return error ? <Problem error={error} /> : <p class="empty loading">Loading…</p>;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="section" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Its content is made only once it is opened. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && children}
    </details>
  );
}

const LONGEST_TEXT = 20_000;

/** Anyone's text, as text. Of a long one it shows the start, or with `tail` the end, until asked. */
export function Text({ text, code, tail }: { text: string; code?: boolean; tail?: boolean }): VNode {
  const [inFull, setInFull] = useState(false);
  const isCut = !inFull && text.length > LONGEST_TEXT;
  const shown = !isCut ? text : tail ? text.slice(-LONGEST_TEXT) : text.slice(0, LONGEST_TEXT);
  const more = isCut && (
    <Button class="more" text={`Show all ${whole(text.length)} characters`} onClick={() => setInFull(true)} />
  );
  return (
    <>
      {tail && more}
      <pre class={code ? "code" : "prose"}>{shown.replace(/^\n+/, "").trimEnd()}</pre>
      {!tail && more}
    </>
  );
}

interface SomeProps<Item> {
  readonly items: readonly Item[];
  readonly first: number;
  /** Under this name it remembers how many were shown, for when the reader comes back. */
  readonly keptAs?: string;
  readonly children: (item: Item, index: number) => ComponentChildren;
}

const shownOf = new Map<string | undefined, number>();

/** The first items of a list of any length, and a button for more. */
export function Some<Item>({ items, first, keptAs, children }: SomeProps<Item>): VNode {
  const [most, setMost] = useState(shownOf.get(keptAs) ?? first);
  if (keptAs) shownOf.set(keptAs, most);
  const left = items.length - most;
  const showMore = (): void => setMost(most + 2 * first);
  return (
    <>
      {items.slice(0, most).map(children)}
      {left > 0 && <Button class="more" text={`Show more (${whole(left)} left)`} onClick={showMore} />}
    </>
  );
}

export function Progress({ counts }: { counts: Readonly<Record<string, number>> }): VNode {
  const present = NODE_STATUSES.flatMap((status) => (counts[status] ? [{ status, count: counts[status] }] : []));
  const total = present.reduce((sum, { count }) => sum + count, 0);
  const label = present.map(({ status, count }) => `${whole(count)} ${words(status)}`).join(", ");
  return (
    <span class="progress" role="img" aria-label={label} title={label}>
      {present.map(({ status, count }) => (
        <span key={status} class={toneOf(status)} style={{ width: percent(count / total) }} />
      ))}
    </span>
  );
}
