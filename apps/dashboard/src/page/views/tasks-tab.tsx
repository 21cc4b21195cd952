import type { RunPart } from "@dogged/sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Changes } from "../change/changes.js";
import { dollars, whole, words } from "../model/format.js";
import type { Run, View } from "../model/run.js";
import { Badge, Empty, Fold, Progress, Search, Some, Text } from "../parts/basics.js";
import { Facts } from "../parts/facts.js";
import { Concern } from "./concerns.js";
import { TaskActions } from "./task-actions.js";

function Task({ view, part }: { view: View; part: RunPart }): VNode {
  const { id, title, status, commit, cost, estimated, concerns, message } = part;
  return (
    <section class="task" aria-label={`Task ${id}`}>
      <Badge status={status} concerns={concerns.length} />
      <strong>
        <code>{id}</code> {title}
      </strong>
      <span class="muted">
        {cost ? `${dollars(cost, estimated)} ` : ""}
        {commit && <code title={commit}>{commit.slice(0, 10)}</code>}
      </span>
      <div class="section">
        {message && <Text text={message} />}
        <Some items={concerns} first={3}>
          {(concern, index) => <Concern key={index} concern={concern} />}
        </Some>
        {(commit || status === "blocked") && !view.imported && (
          <Fold title="Changes">
            <Changes id={view.id} step={id} version={commit} />
          </Fold>
        )}
        <TaskActions view={view} part={part} />
      </div>
    </section>
  );
}

/** The parts of a run. Only some are drawn at a time, and the filters reach any of them. */
export function TasksTab({ run: { view } }: { run: Run }): VNode {
  const { parts = [], counts = {}, progress, facts } = view.overview;
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState("");
  const wanted = counts[chosen] ? chosen : "";
  const shown = parts.filter(
    ({ id, title, status }) => (!wanted || status === wanted) && `${id} ${title}`.toLowerCase().includes(search),
  );
  return (
    <>
      <Facts facts={facts.filter(({ isResult }) => isResult)} />
      <div class="card tasks">
        <div class="toolbar">
          <Progress counts={counts} />
          <span class="muted">{progress}</span>
          <select aria-label="State" value={wanted} onChange={(event) => setChosen(event.currentTarget.value)}>
            <option value="">All states</option>
            {Object.entries(counts).map(([status, count]) => (
              <option key={status} value={status}>
                {words(status)} ({whole(count)})
              </option>
            ))}
          </select>
          <Search label="Find a task" search={setSearch} />
        </div>
        <div class="rows">
          {shown.length === 0 && <Empty>No tasks to show.</Empty>}
          <Some items={shown} first={100}>
            {(part) => <Task key={part.id} view={view} part={part} />}
          </Some>
        </div>
      </div>
    </>
  );
}
