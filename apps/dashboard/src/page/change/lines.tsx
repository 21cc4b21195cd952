import type { ShownFile } from "@dogged/sdk";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useHasBeenNear } from "../live/viewport.js";
import { counted } from "../model/format.js";
import { Button } from "../parts/basics.js";
import { colouring } from "./colours.js";
import { type LineRow, type Row, rowsOf } from "./rows.js";

/** A line of a changed file. Only a removed line is on the side `before`. */
export interface Place {
  readonly path: string;
  readonly side: "before" | "after";
  readonly line: number;
}

/** Something to show below a line. Without such a line, it stands at the top of its file. */
export interface LineNote extends Omit<Place, "line"> {
  readonly key: string;
  readonly line?: number | undefined;
  readonly content: ComponentChildren;
  /** The page scrolls to it. */
  readonly isFocused?: boolean | undefined;
}

export interface LineOptions {
  readonly notes?: readonly LineNote[] | undefined;
  /** With it, each line has a button for a comment. */
  readonly onComment?: ((place: Place, text: string) => void) | undefined;
}

const BLOCK_ROWS = 100;
const SIGNS = { same: " ", add: "+", del: "−" };

const placeOf = (path: string, { before = 0, after }: LineRow): Place =>
  after === undefined ? { path, side: "before", line: before } : { path, side: "after", line: after };

function Note({ note: { content, isFocused } }: { note: LineNote }): VNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => void (isFocused && ref.current?.scrollIntoView({ block: "center" })), [isFocused]);
  return (
    <div class="line-note" ref={ref}>
      {content}
    </div>
  );
}

/** Until it comes near, it is one plain text: quick to draw, and the browser's search finds it. */
function Block({ rows, eager, draw }: { rows: readonly Row[]; eager: boolean; draw(row: Row): VNode }): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const isDrawn = useHasBeenNear(ref) || eager;
  const plain = (): string => rows.map((row) => (row.type === "gap" ? "" : row.text)).join("\n");
  return (
    <div ref={ref} class={isDrawn ? undefined : "far-lines"}>
      {isDrawn ? rows.map(draw) : plain()}
    </div>
  );
}

export function Lines({ path, file, notes = [], onComment }: LineOptions & { path: string; file: ShownFile }): VNode {
  const [opened, setOpened] = useState<readonly number[]>([]);
  const sides = useMemo(() => ({ before: colouring(path, file.before), after: colouring(path, file.after) }), [file]);
  const notesAt = (row: Row): LineNote[] =>
    row.type === "gap" ? [] : notes.filter(({ side, line }) => line !== undefined && row[side] === line);
  const places = notes.map(({ side, line }) => `${side} ${line}`).join();
  const blocks = useMemo(() => {
    const rows = rowsOf(file, (row) => notesAt(row).length > 0, opened);
    const count = Math.ceil(rows.length / BLOCK_ROWS);
    return Array.from({ length: count }, (_, at) => rows.slice(at * BLOCK_ROWS, (at + 1) * BLOCK_ROWS));
  }, [file, places, opened]);

  function draw(row: Row): VNode {
    if (row.type === "gap") {
      const text = `Show ${counted(row.count, "unchanged line")}`;
      return (
        <Button key={`gap ${row.after}`} class="gap" text={text} onClick={() => setOpened([...opened, row.after])} />
      );
    }
    const place = placeOf(path, row);
    const label = `Comment on ${place.side === "before" ? "removed " : ""}line ${place.line}`;
    const numbers = { "data-before": row.before, "data-after": row.after };
    return (
      <div key={`${place.side} ${place.line}`}>
        <div class={`line ${row.type}`}>
          {onComment ? (
            <button
              type="button"
              class="numbers"
              aria-label={label}
              onClick={() => onComment(place, row.text)}
              {...numbers}
            />
          ) : (
            <span class="numbers" {...numbers} />
          )}
          <code data-sign={SIGNS[row.type]}>{sides[place.side](place.line)}</code>
        </div>
        {notesAt(row).map((note) => (
          <Note key={note.key} note={note} />
        ))}
      </div>
    );
  }

  const hasNoLine = ({ side, line = 0 }: LineNote): boolean => file[side][line - 1] === undefined;
  return (
    <div class="lines" style={{ "--digits": String(Math.max(file.before.length, file.after.length, 10)).length }}>
      {notes.filter(hasNoLine).map((note) => (
        <Note key={note.key} note={note} />
      ))}
      {blocks.map((rows, at) => (
        <Block key={at} rows={rows} eager={at === 0 || rows.some((row) => notesAt(row).length > 0)} draw={draw} />
      ))}
    </div>
  );
}
