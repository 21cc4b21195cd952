import { PROGRAM } from "@dogged/errors";
import type { RunSummary } from "@dogged/sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { go, type Route, rewrite, useTitle } from "../live/route.js";
import { useFolded } from "../live/stream.js";
import { useNow } from "../live/viewport.js";
import { counted, whole } from "../model/format.js";
import { foldRuns, groupRuns, type InProject, NO_RUNS, type ProjectState, type Runs, runKey } from "../model/runs.js";
import type { Tone } from "../model/status.js";
import { Empty, Fold, Pending, Problem, Search, Some } from "../parts/basics.js";
import { RunRow } from "../parts/run-row.js";
import { FormButtons } from "./forms.js";

/** The list as it was left. It is shown on coming back, until the stream has listed the runs anew. */
const left = { runs: NO_RUNS, scroll: 0 };

type GroupProps = { title: string; runs: readonly InProject<RunSummary>[]; tone: Tone; projects: Runs["projects"] };

function Group({ title, runs, tone, projects }: GroupProps): VNode | null {
  const now = useNow(20_000);
  if (runs.length === 0) return null;
  return (
    <section class="section" aria-label={title}>
      <h2 class="group">
        {title} <span class={`badge ${tone}`}>{whole(runs.length)}</span>
      </h2>
      <div class="card rows">
        <Some items={runs} first={50} keptAs={title}>
          {(run) => (
            <RunRow key={runKey(run.project, run.id)} run={run} now={now} project={projects?.get(run.project ?? "")} />
          )}
        </Some>
      </div>
    </section>
  );
}

function ProjectPicker({ projects, route }: { projects: readonly ProjectState[]; route: Route }): VNode {
  return (
    <select
      aria-label="Project"
      value={route.project ?? ""}
      onChange={(event) => go({ ...route, project: event.currentTarget.value || undefined })}
    >
      <option value="">All projects</option>
      {projects.map(({ key, name }) => (
        <option key={key} value={key}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function RunsPage({ route }: { route: Route }): VNode {
  const { filter = "", project } = route;
  const { state: runs, error } = useFolded("runs", {}, left.runs, foldRuns);
  left.runs = runs;
  const groups = useMemo(() => groupRuns(runs, filter, project), [runs, filter, project]);
  useTitle(groups.needy.length > 0 ? `(${groups.needy.length}) Runs` : "Runs");
  useLayoutEffect(() => {
    scrollTo(0, left.scroll);
    return () => {
      left.scroll = scrollY;
    };
  }, []);
  if (runs.root === undefined && !runs.projects) return <Pending error={error} />;
  const projects = [...(runs.projects?.values() ?? [])].sort((a, b) => a.name.localeCompare(b.name));
  const [open, closed] = [projects.filter(({ error }) => !error), projects.filter(({ error }) => error)];
  const root = runs.root ?? runs.projects?.get(project ?? "")?.root;
  const isLoading = projects.some(({ isLoaded }) => !isLoaded);
  return (
    <div class="page">
      <header class="heading">
        <div>
          <h1>Runs</h1>
          <p class="muted" title={root}>
            {root?.split("/").at(-1) ?? counted(open.length, "project")}
          </p>
        </div>
        {root !== undefined && <FormButtons key={root} />}
        {runs.projects && <ProjectPicker projects={open} route={route} />}
        <Search
          label="Filter runs"
          placeholder="Filter by title, id, kind or status"
          value={filter}
          search={(_text, typed) => rewrite({ ...route, filter: typed || undefined })}
        />
      </header>
      <Problem error={error} />
      <Group title="Needs you" runs={groups.needy} tone="warn" projects={runs.projects} />
      <Group title="At work" runs={groups.active} tone="idle" projects={runs.projects} />
      <Group title="Ended" runs={groups.ended} tone="idle" projects={runs.projects} />
      <Some items={groups.unreadable} first={5}>
        {({ id, error, project }) => {
          const where = project ? ` in ${runs.projects?.get(project)?.name}` : "";
          const message = `${id}${where} is unreadable. ${error.message}`;
          return <Problem key={runKey(project, id)} error={{ ...error, message }} />;
        }}
      </Some>
      {isLoading ? (
        <Pending error={undefined} />
      ) : runs.byId.size === 0 ? (
        <Empty>
          No runs here yet. Start one, and it shows up by itself:
          <code class="command">{PROGRAM} goal "make the tests pass" --check "npm test"</code>
        </Empty>
      ) : (
        Object.values(groups).every((group) => group.length === 0) && <Empty>No run matches.</Empty>
      )}
      {closed.length > 0 && (
        <Fold title={`${counted(closed.length, "project")} cannot be opened`}>
          <div class="section">
            {closed.map(({ key, error }) => (
              <Problem key={key} error={error} />
            ))}
          </div>
        </Fold>
      )}
    </div>
  );
}
