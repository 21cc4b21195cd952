import parseDiff from "parse-diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { nameInPatch } from "../model/format.js";
import { Some } from "./basics.js";

const LONGEST_LINE = 2000;

function Line({ line }: { line: parseDiff.Change | parseDiff.Chunk }): VNode {
  if (!("type" in line)) return <div class="hunk">{line.content}</div>;
  const { content } = line;
  if (content.startsWith("\\")) return <div class="hunk">{content.slice(2)}</div>;
  return (
    <div class={`line ${line.type}`}>
      <span>{line.type === "normal" ? line.ln1 : line.type === "del" && line.ln}</span>
      <span>{line.type === "normal" ? line.ln2 : line.type === "add" && line.ln}</span>
      <span>{content[0]}</span>
      <code>{content.length > LONGEST_LINE ? `${content.slice(1, LONGEST_LINE)}…` : content.slice(1)}</code>
    </div>
  );
}

function FileDiff({ file }: { file: parseDiff.File }): VNode {
  const { from, to, chunks } = file;
  const name = file.deleted ? from : file.new || from === to ? to : `${from} → ${to}`;
  return (
    <details class="card diff" open>
      <summary>
        <code>{nameInPatch(name ?? "")}</code>
        <span class="muted">{file.new ? "new" : file.deleted && "deleted"}</span>
        <span class="good">+{file.additions}</span>
        <span class="bad">−{file.deletions}</span>
      </summary>
      {chunks.length === 0 && (
        <div class="hunk">No lines to show: it is binary or empty, or only its mode changed.</div>
      )}
      <Some items={chunks.flatMap((chunk) => [chunk, ...chunk.changes])} first={300}>
        {(line, index) => <Line key={index} line={line} />}
      </Some>
    </details>
  );
}

export function Diff({ patch }: { patch: string }): VNode {
  // A masked patch is spoilt on purpose, so that no program applies it.
  const readable = (): string => patch.replace(/^diff --masked /gm, "diff --git ").replace(/^@@ masked -/gm, "@@ -");
  const files = useMemo(() => parseDiff(readable()), [patch]);
  const notes = /^(# .*\n)+/.exec(patch)?.[0].replace(/^# /gm, "");
  if (files.length === 0 && !notes) return <p class="muted">No file changed.</p>;
  return (
    <>
      {notes && <p class="muted">{notes}</p>}
      <Some items={files} first={10}>
        {(file, index) => <FileDiff key={index} file={file} />}
      </Some>
    </>
  );
}
