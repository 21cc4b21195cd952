import type { VNode } from "preact";
import { useCall } from "../live/call.js";
import { capitalized, dateTime, dotted, words } from "../model/format.js";
import type { Run, View } from "../model/run.js";
import { Pending, Section, Text } from "../parts/basics.js";
import { Diff } from "../parts/diff.js";

function factsOf(view: View): [string, unknown][] {
  const lines = <Item,>(items: readonly Item[], line: (item: Item) => string): string => items.map(line).join("\n");
  return [
    ["Status", dotted(words(view.status), view.reason && words(view.reason))],
    ["Message", view.message],
    ["Progress", view.overview.progress],
    ...view.overview.facts.map(({ name, text }): [string, unknown] => [capitalized(name), text]),
    ["At work", lines(view.openSteps.slice(0, 50), ({ step, whereabouts }) => dotted(step, whereabouts))],
    ["Started", dateTime(view.createdAt)],
    ["Last event", dateTime(view.updatedAt)],
    ["Runner", view.pid && `process ${view.pid}`],
    ["Labels", lines(Object.entries(view.labels), (pair) => pair.join(": "))],
    ["Workspace", view.workspace],
    ["Worktree", view.worktree],
    ["Artifacts", view.artifacts],
    ["Next", view.hint],
  ];
}

function AllChanges({ view }: { view: View }): VNode {
  const { value, error } = useCall("diff", { id: view.id }, view.updatedAt);
  return <Section title="All its changes">{value ? <Diff patch={value.patch} /> : <Pending error={error} />}</Section>;
}

export function DetailsTab({ run: { view } }: { run: Run }): VNode {
  const facts = factsOf(view).filter(([, value]) => value);
  return (
    <>
      <dl class="card facts">
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>
              <Text text={String(value)} />
            </dd>
          </div>
        ))}
      </dl>
      {!view.imported && <AllChanges view={view} />}
    </>
  );
}
