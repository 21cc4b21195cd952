import type { RunSummary } from "@dogged/sdk";
import type { VNode } from "preact";
import { hrefOf } from "../live/route.js";
import { ago, compact, counted, dateTime, dollars, dotted, duration, withLocalTimes } from "../model/format.js";
import { caveatsOf } from "../model/outstanding.js";
import type { ProjectState } from "../model/runs.js";
import { isActive, isFinal } from "../model/status.js";
import { Badge, Progress } from "./basics.js";

interface Props {
  readonly run: RunSummary;
  readonly now: number;
  readonly current?: boolean;
  /** In a list of several projects. */
  readonly project?: ProjectState | undefined;
}

export function RunRow({ run, now, current, project }: Props): VNode {
  const { id, kind, status, title, nodeCounts, turns, progress, tokens, cost, timeMs, updatedAt } = run;
  const note = !isFinal(status) && (run.asks ?? withLocalTimes(run.message ?? ""));
  const caveats = caveatsOf(run.outstanding).map(({ label }) => label);
  if (run.concerns > 0) caveats.push(counted(run.concerns, "concern"));
  return (
    <a class="run-row" href={hrefOf({ ...(project && { project: project.key }), run: id })} aria-current={current}>
      <Badge status={status} concerns={caveats.length} />
      <span class="run-name">
        <strong>{title}</strong>
        <span class="muted">
          {caveats.length > 0 && <b class="warn toned">{dotted(...caveats)} · </b>}
          {project && <b title={project.root}>{project.name} · </b>}
          <code>{id}</code> ·{" "}
          {dotted(
            kind,
            dateTime(run.createdAt),
            run.rerunOf && `${run.isFollowUp ? "follow-up" : "rerun"} of ${run.rerunOf}`,
          )}
        </span>
        {note && <span class="run-note">{note}</span>}
      </span>
      <span class="run-work muted" title={progress}>
        {nodeCounts ? <Progress counts={nodeCounts} /> : turns === undefined ? progress : counted(turns, "turn")}
      </span>
      <span class="run-spent muted">
        {dotted(
          cost ? dollars(cost, run.estimated) : tokens > 0 && `${compact(tokens)} tokens`,
          !isActive(status) && duration(timeMs),
        )}
      </span>
      <time class="muted" dateTime={updatedAt} title={dateTime(updatedAt)}>
        {ago(updatedAt, now)}
      </time>
    </a>
  );
}
