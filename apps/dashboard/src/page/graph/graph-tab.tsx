import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useCall } from "../live/call.js";
import { go, type Route } from "../live/route.js";
import { whole, words } from "../model/format.js";
import { type Layout, layOut } from "../model/layout.js";
import { findNodes } from "../model/nodes.js";
import type { Run } from "../model/run.js";
import { NODE_STATUSES, toneOf } from "../model/status.js";
import { Button, Pending, Search } from "../parts/basics.js";
import { Canvas } from "./canvas.js";
import { Mosaic } from "./mosaic.js";
import { NodePanel } from "./node-panel.js";

const MOSAIC_FROM = 60;

function Board({ run, layout, chosen }: { run: Run; layout: Layout; chosen: string | undefined }): VNode {
  const [search, setSearch] = useState("");
  const ids = useMemo(() => [...layout.nodes.keys()], [layout]);
  const byStatus = useMemo(() => {
    const groups = new Map<string, string[]>(NODE_STATUSES.map((status) => [status, []]));
    for (const id of ids) groups.get(run.nodes.get(id)?.status ?? "pending")?.push(id);
    return [...groups].filter(([, members]) => members.length > 0);
  }, [ids, run.nodes]);
  const found = useMemo(() => findNodes(run.nodes, search), [run.nodes, search]);
  const choose = (node: string | undefined): void => go({ run: run.view.id, tab: "graph", node });
  const next = (among: readonly string[]): void => choose(among[(among.indexOf(chosen ?? "") + 1) % among.length]);
  return (
    <div class="card board">
      <div class="toolbar">
        {byStatus.map(([status, members]) => (
          <Button
            text={`${whole(members.length)} ${words(status)}`}
            key={status}
            class={`quiet legend ${toneOf(status)}`}
            title="Go to the next"
            onClick={() => next(members)}
          />
        ))}
        {search && <span class="muted">{whole(found.length)} found</span>}
        <Search label="Find a node" search={setSearch} onEnter={() => found.length > 0 && next(found)} />
      </div>
      {ids.length >= MOSAIC_FROM && <Mosaic ids={ids} nodes={run.nodes} choose={choose} />}
      <Canvas run={run} layout={layout} chosen={chosen?.split("/")[0]} choose={choose} />
    </div>
  );
}

export function GraphTab({ run, route: { node } }: { run: Run; route: Route }): VNode {
  const { value: entries, error } = useCall("graph", { id: run.view.id });
  const layout = useMemo(() => entries && layOut(entries), [entries]);
  if (!layout) return <Pending error={error} />;
  const top = node?.split("/")[0];
  return (
    <div class="fill split graph">
      <Board run={run} layout={layout} chosen={node} />
      {node && <NodePanel key={node} run={run} id={node} entry={layout.nodes.get(top ?? "")} />}
    </div>
  );
}
