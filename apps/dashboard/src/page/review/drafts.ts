// Comments that have not been sent. They are kept in the browser, so that a reload loses none.
import { useEffect, useState } from "preact/hooks";
import type { Place } from "../change/lines.js";
import type { View } from "../model/run.js";

export interface Draft extends Place {
  readonly key: string;
  /** The task in whose change it was written. */
  readonly part?: string | undefined;
  /** The line as it was then. */
  readonly code: string;
  readonly text: string;
}

export interface Drafts {
  read(): Draft[];
  /** With `quietly`, as for a keystroke, the page is not drawn anew. */
  update(change: (drafts: Draft[]) => Draft[], quietly?: boolean): void;
  /** False if the browser refuses to store them. They then last until the next reload. */
  readonly areStored: boolean;
}

const LONGEST_QUOTE = 200;

/** The drafts of each run for which the browser's storage has failed. */
const unstored = new Map<string, Draft[]>();

function read(name: string): Draft[] {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(name) ?? "[]");
  } catch {
    return [];
  }
}

function write(name: string, drafts: Draft[]): void {
  try {
    if (drafts.length > 0) localStorage.setItem(name, JSON.stringify(drafts));
    else localStorage.removeItem(name);
    unstored.delete(name);
  } catch {
    unstored.set(name, drafts);
  }
}

export function useDrafts({ workspace, id, createdAt }: View): Drafts {
  const name = `comments ${workspace} ${id} ${createdAt}`;
  const [, setVersion] = useState({});
  useEffect(() => {
    const drawAnew = (): void => setVersion({});
    addEventListener("storage", drawAnew);
    return () => removeEventListener("storage", drawAnew);
  }, []);
  return {
    read: () => read(name),
    update(change, quietly): void {
      write(name, change(read(name)));
      if (!quietly) setVersion({});
    },
    areStored: !unstored.has(name),
  };
}

export const placeText = ({ path, side, line }: Place): string =>
  `${path}:${line}${side === "before" ? " (a removed line)" : ""}`;

export const inOrder = (drafts: readonly Draft[]): Draft[] =>
  drafts.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);

/** Each comment quotes its line, as the agent's files may have moved on. */
export function messageOf(remark: string, drafts: readonly Draft[]): string {
  const comments = inOrder(drafts).map((draft) => {
    const code = draft.code.trim();
    const quote = code.length > LONGEST_QUOTE ? `${code.slice(0, LONGEST_QUOTE)}…` : code;
    return [placeText(draft), quote && `> ${quote}`, draft.text.trim()].filter(Boolean).join("\n");
  });
  return [remark.trim(), ...comments].filter(Boolean).join("\n\n");
}
