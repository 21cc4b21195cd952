import { PROGRAM } from "@dogged/errors";
import type { RunSummary } from "@dogged/sdk";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useTitle } from "../live/route.js";
import { useFolded } from "../live/stream.js";
import { useNow } from "../live/viewport.js";
import { whole } from "../model/format.js";
import { foldRuns, groupRuns, NO_RUNS } from "../model/runs.js";
import type { Tone } from "../model/status.js";
import { Empty, Pending, Problem, Search, Some } from "../parts/basics.js";
import { RunRow } from "../parts/run-row.js";
import { FormButtons } from "./forms.js";

function Group({ title, runs, tone }: { title: string; runs: readonly RunSummary[]; tone: Tone }): VNode | null {
  const now = useNow(20_000);
  if (runs.length === 0) return null;
  return (
    <section class="section" aria-label={title}>
      <h2 class="group">
        {title} <span class={`badge ${tone}`}>{whole(runs.length)}</span>
      </h2>
      <div class="card rows">
        <Some items={runs} first={50}>
          {(run) => <RunRow key={run.id} run={run} now={now} />}
        </Some>
      </div>
    </section>
  );
}

/** Shown on coming back, until the stream has listed the runs anew. */
let lastSeen = NO_RUNS;

export function RunsPage(): VNode {
  const { state: runs, error } = useFolded("runs", {}, lastSeen, foldRuns);
  lastSeen = runs;
  const [search, setSearch] = useState("");
  const groups = useMemo(() => groupRuns(runs, search), [runs, search]);
  useTitle(groups.needy.length > 0 ? `(${groups.needy.length}) Runs` : "Runs");
  if (runs.root === undefined) return <Pending error={error} />;
  return (
    <div class="page">
      <header class="heading">
        <div>
          <h1>Runs</h1>
          <p class="muted" title={runs.root}>
            {runs.root.split("/").at(-1)}
          </p>
        </div>
        <FormButtons />
        <Search label="Filter runs" placeholder="Filter by title, id, kind or status" search={setSearch} />
      </header>
      <Problem error={error} />
      <Group title="Needs you" runs={groups.needy} tone="warn" />
      <Group title="At work" runs={groups.active} tone="idle" />
      <Group title="Ended" runs={groups.ended} tone="idle" />
      <Some items={groups.unreadable} first={5}>
        {({ id, error }) => <Problem key={id} error={{ ...error, message: `${id} is unreadable. ${error.message}` }} />}
      </Some>
      {runs.byId.size === 0 ? (
        <Empty>
          No runs here yet. Start one, and it shows up by itself:
          <code class="command">{PROGRAM} goal "make the tests pass" --check "npm test"</code>
        </Empty>
      ) : (
        Object.values(groups).every((group) => group.length === 0) && <Empty>No run matches.</Empty>
      )}
    </div>
  );
}
