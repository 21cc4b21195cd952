// The viewer for every change that the page shows.
import type { ChangedFile, ChangeSummary } from "@dogged/sdk";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CallInput } from "../../server/calls.js";
import { useCall } from "../live/call.js";
import { counted } from "../model/format.js";
import { Pending, Search, Some } from "../parts/basics.js";
import { Icon } from "../parts/icon.js";
import { FileCard, kindOf, LineCounts } from "./file.js";
import type { LineNote, LineOptions } from "./lines.js";

/** The files of a change of up to so many are fetched at once, and those of a larger one as they come near. */
const FEW_FILES = 30;
const FILES_AT_A_TIME = 1000;
const SEARCH_FROM = 12;

function reveal(root: Element | null, path: string): void {
  const card = root?.querySelector<HTMLDetailsElement>(`[data-path="${CSS.escape(path)}"]`);
  if (!card) return;
  card.open = true;
  card.scrollIntoView();
}

function FileLink({ file, notes, onClick }: { file: ChangedFile; notes: number; onClick(): void }): VNode {
  const cut = file.path.lastIndexOf("/") + 1;
  return (
    <button type="button" class={kindOf(file)} title={kindOf(file)} onClick={onClick}>
      <code>
        <span class="muted">{file.path.slice(0, cut)}</span>
        {file.path.slice(cut)}
      </code>
      {notes > 0 && (
        <span class="warn noted" role="img" aria-label={counted(notes, "note")}>
          <Icon name="message" />
        </span>
      )}
      <LineCounts lines={file.lines} />
    </button>
  );
}

type FilesProps = LineOptions & { readonly id: string; readonly change: ChangeSummary };

export function Files({ id, change: { files, added, removed, lacks = [] }, notes = [], onComment }: FilesProps): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState("");
  const shown = files.filter(({ path }) => path.toLowerCase().includes(search));
  const areFew = files.length <= FEW_FILES;
  // The list of a large change is drawn a frame before its files.
  const [isListed, setListed] = useState(areFew);
  useEffect(() => setListed(true), []);
  const notesOn = (file: ChangedFile): LineNote[] => notes.filter(({ path }) => path === file.path);
  return (
    <div class="change section" ref={ref}>
      {lacks.length > 0 && (
        <p class="notice warn">The changes of {lacks.join(", ")} are missing, as the record was removed.</p>
      )}
      <div class={files.length > 1 ? "listed" : undefined}>
        <nav class="file-list" aria-label="Changed files">
          <p class="totals">
            <strong>{counted(files.length, "file")}</strong> <LineCounts lines={{ added, removed }} />
          </p>
          {(files.length >= SEARCH_FROM || search) && <Search label="Find a file" search={setSearch} />}
          {files.length > 1 && (
            <div class="card">
              {shown.length === 0 && <p class="file-note">No file has that in its path.</p>}
              <Some items={shown} first={FILES_AT_A_TIME}>
                {(file) => (
                  <FileLink
                    key={file.path}
                    file={file}
                    notes={notesOn(file).length}
                    onClick={() => reveal(ref.current, file.path)}
                  />
                )}
              </Some>
            </div>
          )}
        </nav>
        <div class="section">
          <Some items={isListed ? shown : []} first={FILES_AT_A_TIME}>
            {(file) => (
              <FileCard
                key={file.path}
                {...{ id, file, onComment }}
                notes={notesOn(file)}
                eager={(areFew && file.lines !== undefined) || notesOn(file).length > 0}
              />
            )}
          </Some>
        </div>
      </div>
    </div>
  );
}

interface ChangesProps extends LineOptions, CallInput<"changedFiles"> {
  /** The list of files is read again when this changes. */
  readonly version?: unknown;
  /** Shown instead if no file has changed, or the change cannot be read. */
  readonly otherwise?: ComponentChildren;
}

/** The change between two `trees` of the run `id`; or else that of its `step`; or else all its work, with that of the runs before it. */
export function Changes({ id, step, own, trees, version, otherwise, ...options }: ChangesProps): VNode {
  const { value, error, stale } = useCall("changedFiles", { id, step, own, trees }, version);
  if (stale) return <Pending error={undefined} />;
  if (value?.files.length) return <Files id={id} change={value} {...options} />;
  if (otherwise) return <>{otherwise}</>;
  return value ? <p class="muted">No file changed.</p> : <Pending error={error} />;
}
