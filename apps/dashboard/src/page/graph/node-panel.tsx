import type { GraphEntry, NodeDetail } from "@dogged/sdk";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Changes } from "../change/changes.js";
import { useCall } from "../live/call.js";
import { go, hrefOf } from "../live/route.js";
import { asText, dotted, duration, spent, words } from "../model/format.js";
import { nodeName, nodesInside } from "../model/nodes.js";
import { isChore, nodeOfStep, offers, type Run } from "../model/run.js";
import { Badge, Button, Fold, Mark, Pending, Section, Some, Text } from "../parts/basics.js";
import { Artifact } from "../views/files-tab.js";
import { RerunDialog } from "../views/rerun-dialog.js";
import { StepLog } from "../views/transcript-tab.js";

function NodeLinks({ title, run, ids }: { title: string; run: Run; ids: readonly string[] }): VNode | null {
  if (ids.length === 0) return null;
  return (
    <Section title={title}>
      <div class="chips">
        <Some items={ids} first={20}>
          {(id) => (
            <a key={id} href={hrefOf({ run: run.view.id, node: id })}>
              <Mark status={run.nodes.get(id)?.status ?? "pending"} /> {nodeName(id, run.nodes.get(id)?.item)}
            </a>
          )}
        </Some>
      </div>
    </Section>
  );
}

function Review({ review }: { review: NonNullable<NodeDetail["review"]> }): VNode {
  return (
    <Section title="Review">
      <Badge status={review.verdict} />
      {review.summary && <Text text={review.summary} />}
      <Some items={review.findings} first={20}>
        {({ severity, file, line, issue, requiredChange }, index) => (
          <div key={index} class={`notice ${severity === "critical" || severity === "major" ? "bad" : "idle"}`}>
            <code>{dotted(severity, file && (line ? `${file}:${line}` : file))}</code>
            <Text text={[issue, requiredChange].filter(Boolean).join("\n")} />
          </div>
        )}
      </Some>
    </Section>
  );
}

function Outcome({ run, id, detail }: { run: Run; id: string; detail: NodeDetail }): VNode {
  const { status, reason, message, hint, output, review, changed = [], files, child, origin } = detail;
  const owner = origin ?? run.view.id;
  return (
    <>
      {origin && (
        <p>
          Reused from <a href={hrefOf({ run: origin, node: id })}>{origin}</a>.
        </p>
      )}
      {child && (
        <p>
          It has a run of its own: <a href={hrefOf({ run: child })}>{child}</a>
        </p>
      )}
      {(message || reason) && (
        <div class={`notice ${status === "failed" ? "bad" : "idle"}`}>
          <Text text={message || `Reason: ${words(reason ?? "")}`} tail />
          {hint && <pre class="hint">{hint}</pre>}
        </div>
      )}
      {review && <Review review={review} />}
      {!review && output !== undefined && output !== null && output !== "" && (
        <Section title="Output">
          <Text text={asText(output)} code={!files.prompt || typeof output !== "string"} />
        </Section>
      )}
      {(files.patch || changed.length > 0) && (
        <Section title="Changes">
          <Changes
            id={owner}
            step={id}
            version={status}
            otherwise={
              files.patch ? <Artifact id={owner} path={files.patch} /> : <Text text={changed.join("\n")} code />
            }
          />
        </Section>
      )}
      {files.prompt && (
        <Fold title="Prompt">
          <Artifact id={owner} path={files.prompt} />
        </Fold>
      )}
    </>
  );
}

/** `entry` is the top-level node that it is, or lies in. */
export function NodePanel({ run, id, entry }: { run: Run; id: string; entry: GraphEntry | undefined }): VNode {
  const { view, nodes } = run;
  const state = nodes.get(id);
  const { value: detail, error } = useCall("node", { id: view.id, node: id }, state);
  const [asking, setAsking] = useState(false);
  const ref = useRef<HTMLElement>(null);
  // On a narrow screen it lies below the graph.
  useEffect(() => void ref.current?.scrollIntoView({ block: "nearest" }), []);
  const inside = useMemo(() => nodesInside(nodes, id).map((node) => node.id), [nodes]);
  const step = useMemo(
    () => [...run.steps.values()].findLast(({ step }) => nodeOfStep(step) === id && !isChore(step))?.step,
    [run.steps],
  );
  const took = state?.timeMs !== undefined && duration(state.timeMs);
  const isTop = entry?.id === id;
  const log = step !== undefined && <StepLog key={step} run={run} step={step} />;
  return (
    <aside class="card panel" aria-label={`Node ${id}`}>
      <header ref={ref}>
        <div class="titled">
          <h2>{nodeName(id, state?.item)}</h2>
          {state && <Badge status={state.status} />}
        </div>
        <Button
          icon="bad"
          class="quiet"
          aria-label="Close the node"
          onClick={() => go({ run: view.id, tab: "graph" })}
        />
        <p class="muted">
          {dotted(isTop && entry.kind, detail?.role, took, spent(detail?.tokens, detail?.cost, detail?.estimated))}
        </p>
      </header>
      {entry && offers(view, "rerun") && (
        <Button icon="again" text={`Rerun from ${entry.id}`} onClick={() => setAsking(true)} />
      )}
      <NodeLinks title="Inside" run={run} ids={inside} />
      {detail ? <Outcome run={run} id={id} detail={detail} /> : <Pending error={error} />}
      {log && state?.status === "running" && <Section title="Live">{log}</Section>}
      {log && state?.status === "interrupted" && <Section title="Transcript">{log}</Section>}
      {log && !/^(running|interrupted)$/.test(state?.status ?? "") && <Fold title="Transcript">{log}</Fold>}
      {entry && <NodeLinks title={isTop ? "Needs" : "Part of"} run={run} ids={isTop ? entry.needs : [entry.id]} />}
      {asking && entry && <RerunDialog view={view} node={entry.id} onClose={() => setAsking(false)} />}
    </aside>
  );
}
