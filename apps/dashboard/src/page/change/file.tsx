import type { ChangedFile, ShownFile } from "@dogged/sdk";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useCall } from "../live/call.js";
import { useHasBeenNear } from "../live/viewport.js";
import { whole } from "../model/format.js";
import { Pending } from "../parts/basics.js";
import { type LineOptions, Lines } from "./lines.js";

type Props = LineOptions & { readonly id: string; readonly file: ChangedFile };

const LINK = "120000";
const UNSTORED: ShownFile = { before: [], after: [], edits: [], notes: ["It is too large for Dogged to store."] };

export function LineCounts({ lines }: Pick<ChangedFile, "lines">): VNode {
  if (!lines) return <span class="counts muted">binary or large</span>;
  return (
    <span class="counts">
      <span class="good">+{whole(lines.added)}</span> <span class="bad">−{whole(lines.removed)}</span>
    </span>
  );
}

export const kindOf = ({ before, after, movedFrom }: ChangedFile): string =>
  !before ? "new" : !after ? "deleted" : movedFrom ? "moved" : "";

function modeNote({ before, after }: ChangedFile): string | undefined {
  const nameOf = (mode: string): string => (mode === LINK ? "a link" : `a file with the mode ${mode.slice(-3)}`);
  if (before?.content && after?.content && before.mode !== after.mode)
    return `It was ${nameOf(before.mode)}, and is now ${nameOf(after.mode)}.`;
  if ((after ?? before)?.mode === LINK) return "It is a link, and its line says where it leads.";
  return !before && /[1357]..$/.test(after?.mode ?? "") ? "It is executable." : undefined;
}

function Body({ file, shown, ...options }: Omit<Props, "id"> & { shown: ShownFile }): VNode {
  const isEmpty = file.lines && shown.before.length + shown.after.length === 0;
  const said = [modeNote(file), isEmpty && "It is empty.", ...shown.notes].filter(Boolean).join(" ");
  return (
    <>
      {said && <p class="file-note">{said}</p>}
      <Lines path={file.path} file={shown} {...options} />
    </>
  );
}

/** About as high as its lines will be, so that only the files near the window are fetched. */
function Placeholder({ file: { lines } }: Pick<Props, "file">): VNode {
  return <div style={{ height: `${20 * Math.min(200, 2 + (lines ? lines.added + lines.removed : 0))}px` }} />;
}

function Fetched({ id, file, ...options }: Props): VNode {
  const { value, error } = useCall("changedLines", { id, before: file.before?.content, after: file.after?.content });
  if (value) return <Body file={file} shown={value} {...options} />;
  return error ? <Pending error={error} /> : <Placeholder file={file} />;
}

/** One changed file. Its lines are fetched when it comes near the window, or at once if it is `eager`. */
export function FileCard({ id, file, eager, ...options }: Props & { eager: boolean }): VNode {
  const ref = useRef<HTMLDetailsElement>(null);
  const [isOpen, setOpen] = useState(true);
  const isWanted = useHasBeenNear(ref) || eager;
  const { path, movedFrom, before, after } = file;
  const isStored = [before, after].every((side) => !side || side.content);
  const body = (): VNode => {
    if (!isStored) return <Body file={file} shown={UNSTORED} {...options} />;
    return isWanted ? <Fetched id={id} file={file} {...options} /> : <Placeholder file={file} />;
  };
  return (
    <details
      class="card diff file"
      aria-label={path}
      data-path={path}
      ref={ref}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <code>{movedFrom ? `${movedFrom} → ${path}` : path}</code>
        <span class="muted">{kindOf(file)}</span>
        <LineCounts lines={file.lines} />
      </summary>
      {body()}
    </details>
  );
}
