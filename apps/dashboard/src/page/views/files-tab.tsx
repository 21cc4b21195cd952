import type { VNode } from "preact";
import { PatchText } from "../change/patch.js";
import { useCall } from "../live/call.js";
import { hrefOf, type Route } from "../live/route.js";
import { fileSize } from "../model/format.js";
import type { Run } from "../model/run.js";
import { Empty, Pending, Some, Text } from "../parts/basics.js";

export function Artifact({ id, path, version }: { id: string; path: string; version?: unknown }): VNode {
  const { value, error, stale } = useCall("artifact", { id, path }, version);
  if (!value || stale) return <Pending error={stale ? undefined : error} />;
  const isPatch = /\.(patch|diff)$/.test(path) && /^(diff|---|# This diff) /.test(value.text);
  return isPatch ? <PatchText text={value.text} /> : <Text text={value.text || "It is empty."} code />;
}

export function FilesTab({ run: { view }, route }: { run: Run; route: Route }): VNode {
  const { id, updatedAt } = view;
  const { value, error } = useCall("artifacts", { id }, updatedAt);
  if (!value) return <Pending error={error} />;
  const { files, truncated } = value;
  const tab = { run: id, tab: "files" };
  const path = route.file ?? files[0]?.path;
  if (path === undefined) return <Empty>Its artifacts folder is empty.</Empty>;
  return (
    <div class="fill split">
      <nav class="card picker files" aria-label="Artifacts">
        <Some items={files} first={100}>
          {(file) => (
            <a key={file.path} href={hrefOf({ ...tab, file: file.path })} aria-current={file.path === path}>
              <code>{file.path}</code>
              <small>{fileSize(file.bytes)}</small>
            </a>
          )}
        </Some>
        {truncated && <Empty>There are more in {view.artifacts}.</Empty>}
      </nav>
      <article class="card panel">
        <h2>{path}</h2>
        <Artifact id={id} path={path} version={files.find((file) => file.path === path)?.bytes} />
      </article>
    </div>
  );
}
