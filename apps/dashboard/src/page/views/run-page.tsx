import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { GraphTab } from "../graph/graph-tab.js";
import { hrefOf, listHref, type Route, useTitle } from "../live/route.js";
import { useFolded } from "../live/stream.js";
import { capitalized, counted, dateTime, dotted, duration, spent, words } from "../model/format.js";
import { caveatsOf } from "../model/outstanding.js";
import { foldRun, NO_RUN, type Run, type View } from "../model/run.js";
import { isActive } from "../model/status.js";
import { Badge, Pending, Problem } from "../parts/basics.js";
import { Icon } from "../parts/icon.js";
import { ReviewTab } from "../review/review-tab.js";
import { Actions } from "./actions.js";
import { Alerts } from "./alerts.js";
import { ApprovalsLink } from "./approvals.js";
import { Attention } from "./attention.js";
import { Concerns } from "./concerns.js";
import { DetailsTab } from "./details-tab.js";
import { FilesTab } from "./files-tab.js";
import { LineageTab } from "./lineage-tab.js";
import { TasksTab } from "./tasks-tab.js";
import { TimelineTab } from "./timeline-tab.js";
import { TranscriptTab } from "./transcript-tab.js";
import { TurnsTab } from "./turns-tab.js";
import { UsageTab } from "./usage-tab.js";
import { Warnings } from "./warnings.js";

interface Tab {
  readonly name: string;
  readonly View: (props: { run: Run; route: Route }) => VNode;
  /** Which runs have it. Default: all. */
  isFor?(view: View): boolean;
}

const TABS: readonly Tab[] = [
  { name: "review", View: ReviewTab, isFor: ({ imported }) => !imported },
  { name: "tasks", View: TasksTab, isFor: ({ overview }) => overview.parts !== undefined },
  { name: "graph", View: GraphTab, isFor: ({ kind }) => kind === "dag" },
  { name: "turns", View: TurnsTab, isFor: ({ kind }) => kind === "goal" },
  { name: "timeline", View: TimelineTab },
  { name: "transcript", View: TranscriptTab },
  { name: "usage", View: UsageTab },
  { name: "lineage", View: LineageTab },
  { name: "files", View: FilesTab },
  { name: "details", View: DetailsTab },
];

/** A run that has ended, or waits for a person, opens for review. Any other opens where its work is seen. */
function openingTab(view: View, tabs: readonly Tab[]): string | undefined {
  const isAtWork = (isActive(view.status) || view.status === "interrupted") && view.overview.approvals.length === 0;
  return tabs.find(({ name }) => !isAtWork || name !== "review")?.name;
}

export function RunPage({ id, route }: { id: string; route: Route }): VNode {
  const { state, error } = useFolded("run", { id }, NO_RUN, foldRun);
  const { view } = state;
  useTitle(dotted(id, view && words(view.status)));
  useLayoutEffect(() => void scrollTo(0, 0), []);
  // It stays, so that the tab does not change under a reader when the run ends.
  const opening = useRef<string | undefined>(undefined);
  if (!view) {
    return (
      <div class="page">
        <Pending error={error} />
        {error && <a href={listHref()}>All runs</a>}
      </div>
    );
  }
  const run = { ...state, view };
  const { kind, parent, calls, tokens, usage, timeMs } = view;
  const rerunOf = view.overview.lineage?.[0];
  const tabs = TABS.filter((tab) => tab.isFor?.(view) ?? true);
  opening.current ??= openingTab(view, tabs);
  const wanted = route.tab ?? (route.node ? "graph" : route.turn ? "turns" : opening.current);
  const tab = tabs.find(({ name }) => name === wanted) ?? tabs[0];
  return (
    <div class="page run">
      <header class="heading">
        <div>
          <a class="back" href={parent ? hrefOf({ run: parent }) : listHref()}>
            <Icon name="back" /> {parent ? `Part of ${parent}` : "All runs"}
          </a>
          <div class="titled">
            <h1 title={view.title}>{view.title}</h1>
            <span role="status" aria-label="Status">
              <Badge status={view.status} concerns={view.concerns.length + caveatsOf(view.outstanding).length} />
            </span>
          </div>
          <p class="muted">
            {route.project && <b title={view.workspace}>{view.workspace.split("/").at(-1)} · </b>}
            <code>{view.id}</code> ·{" "}
            {dotted(
              view.imported ? `imported ${kind}` : kind,
              dateTime(view.createdAt),
              view.overview.progress,
              !isActive(view.status) && duration(timeMs),
              calls > 0 && counted(calls, "agent call"),
              spent(tokens, usage.cost, usage.estimated),
            )}
            {rerunOf && (
              <>
                {view.follows ? " · follow-up of " : " · rerun of "}
                <a href={hrefOf({ run: rerunOf })}>{rerunOf}</a>
              </>
            )}
          </p>
        </div>
        {!error && <Actions view={view} />}
      </header>
      <Problem error={error} />
      <Concerns view={view} />
      {!error && <Attention view={view} />}
      {!error && tab?.name !== "review" && <ApprovalsLink view={view} />}
      <Alerts view={view} />
      <Warnings run={run} />
      <nav class="tabs" aria-label="Views">
        {tabs.map(({ name }) => (
          <a key={name} href={hrefOf({ run: id, tab: name })} aria-current={name === tab?.name ? "page" : undefined}>
            {capitalized(name)}
          </a>
        ))}
      </nav>
      {tab && <tab.View run={run} route={route} />}
    </div>
  );
}
