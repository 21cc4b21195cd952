import type { RunSummary } from "@dogged/sdk";
import type { VNode } from "preact";
import { useCall } from "../live/call.js";
import { useNow } from "../live/viewport.js";
import type { Run } from "../model/run.js";
import { Pending, Section, Some } from "../parts/basics.js";
import { RunRow } from "../parts/run-row.js";

const REFRESH_MS = 3000;

export function LineageTab({ run: { view } }: { run: Run }): VNode {
  // The other runs change without this one's journal growing.
  const now = useNow(REFRESH_MS);
  const { value, error } = useCall("lineage", { id: view.id }, Math.floor(now / REFRESH_MS));
  if (!value) return <Pending error={error} />;
  const { reruns, parent, children } = value;
  const row = (run: RunSummary): VNode => <RunRow key={run.id} run={run} now={now} current={run.id === view.id} />;
  return (
    <>
      {parent && (
        <Section title="Part of">
          <div class="card rows">{row(parent)}</div>
        </Section>
      )}
      <Section title={reruns.length > 1 ? "The first run and its reruns" : "This run"}>
        <ol class="chain">
          {reruns.map((run) => (
            <li key={run.id}>
              <div class="card rows">{row(run)}</div>
            </li>
          ))}
        </ol>
        {reruns.length === 1 && <p class="muted">It reruns no other run, and has not been rerun.</p>}
      </Section>
      {children.length > 0 && (
        <Section title="Runs inside it">
          <div class="card rows">
            <Some items={children} first={50}>
              {row}
            </Some>
          </div>
        </Section>
      )}
    </>
  );
}
