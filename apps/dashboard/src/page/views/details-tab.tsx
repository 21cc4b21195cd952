import type { Fact } from "@dogged/sdk";
import type { VNode } from "preact";
import { dateTime, dotted, withLocalTimes, words } from "../model/format.js";
import type { Run, View } from "../model/run.js";
import { Facts } from "../parts/facts.js";

function factsOf(view: View): Fact[] {
  const lines = <Item,>(items: readonly Item[], line: (item: Item) => string): string => items.map(line).join("\n");
  return [
    { name: "status", text: dotted(words(view.status), view.reason && words(view.reason)) },
    { name: "message", text: view.message && withLocalTimes(view.message) },
    { name: "progress", text: view.overview.progress },
    ...view.overview.facts,
    { name: "at work", text: lines(view.openSteps.slice(0, 50), ({ step, whereabouts }) => dotted(step, whereabouts)) },
    { name: "started", text: dateTime(view.createdAt) },
    { name: "last event", text: dateTime(view.updatedAt) },
    { name: "runner", text: view.pid ? `process ${view.pid}` : undefined },
    { name: "labels", text: lines(Object.entries(view.labels), (pair) => pair.join(": ")) },
    { name: "workspace", text: view.workspace },
    { name: "worktree", text: view.worktree },
    { name: "artifacts", text: view.artifacts },
    { name: "next", text: view.hint },
  ];
}

export function DetailsTab({ run: { view } }: { run: Run }): VNode {
  return <Facts facts={factsOf(view)} />;
}
