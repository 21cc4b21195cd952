import { addUsage, NO_USAGE, type RunEvent, reduceApprovals, withConcerns, withdrawApprovals } from "@dogged/core";
import {
  type DagData,
  type DagEvent,
  type DagEventOf,
  type DagInput,
  isSettled,
  type NodeRecord,
  nodeOfStep,
  own,
  parentOf,
  withParents,
} from "./state.js";

export function initialData({ graph, reused = {}, lineage = [] }: DagInput): DagData {
  const nodes: DagData["nodes"] = {};
  for (const { id } of graph.nodes) nodes[id] = { status: "pending" };
  return { nodes: Object.assign(nodes, structuredClone(reused)), approvals: [], trees: {}, lineage };
}

/** Changes the record of `id`, unless the node was cancelled: that sticks. */
function change(data: DagData, id: string, update: (record: NodeRecord) => void): void {
  const record = own(data.nodes, id);
  if (record && record.status !== "cancelled") update(record);
}

/** The records of a node and of the groups around it. */
function withGroups(data: DagData, id: string): NodeRecord[] {
  return withParents(id)
    .map((at) => own(data.nodes, at))
    .filter((record) => record !== undefined);
}

function stop(data: DagData, event: DagEventOf<"node.stopped">, at: number): void {
  const { type: _type, node, changed = [], before, after, ...facts } = event;
  const [record, ...groups] = withGroups(data, node);
  if (!record) return;
  if (record.status !== "cancelled") Object.assign(record, facts);
  if (isSettled(event.status)) record.endedAt = at;
  if (record.amendments) record.amendments = undefined;
  if (before && after) {
    data.trees.last = after;
    // A try that was taken up again reports its whole stretch once more.
    const earlier = record.spans?.filter((span) => span.before !== before || span.changed.length > changed.length);
    record.spans = [...(earlier ?? []), { before, after, changed, endedAt: at }];
  }
  for (const each of changed.length > 0 ? [record, ...groups] : []) {
    each.changed = [...new Set([...(each.changed ?? []), ...changed])];
  }
}

function reopen(data: DagData, { nodes, retry }: DagEventOf<"nodes.reopened">): void {
  for (const id of nodes) {
    change(data, id, (record) => {
      const { status, message, changed, spans, usage, calls, concerns, startedAt, reopened = 0, retries = 0 } = record;
      const again = status === "failed" && { reopened: reopened + 1, lastFailure: message };
      const kept = {
        item: record.item,
        changed,
        spans,
        usage,
        calls,
        concerns,
        startedAt,
        reopened: reopened || undefined,
      };
      data.nodes[id] = { status: "pending", ...kept, ...again, retries: id === retry ? retries + 1 : undefined };
    });
  }
}

/** Nodes that had started are cancelled, and the rest skipped. */
function cancel(data: DagData, chosen: (id: string) => boolean, at: number): void {
  for (const [id, record] of Object.entries(data.nodes)) {
    if (isSettled(record.status) || !chosen(id)) continue;
    const started = record.startedAt !== undefined;
    Object.assign(record, started ? { status: "cancelled", endedAt: at } : { status: "skipped" });
    Object.assign(record, { reason: "cancelled", message: undefined, hint: undefined });
  }
  withdrawApprovals(data.approvals, at, chosen);
}

export function reduce(data: DagData, event: DagEvent, at: number): DagData {
  switch (event.type) {
    case "tree.recorded":
      data.trees[event.which] = event.tree;
      data.trees.last = event.tree;
      break;
    case "output.recorded":
      data.output = event.output;
      break;
    case "nodes.added":
      for (const id of event.nodes) data.nodes[id] = { status: "pending", ...(event.item && { item: event.item }) };
      break;
    case "node.started":
      change(data, event.node, (record) => {
        record.status = "running";
        record.startedAt ??= at;
        if (event.holds) record.holds = event.holds;
        if (event.batch || record.batch) record.batch = event.batch;
        if (record.reason) Object.assign(record, { reason: undefined, message: undefined, hint: undefined });
      });
      break;
    case "node.stopped":
      stop(data, event, at);
      break;
    case "node.reused":
      change(data, event.node, (record) => Object.assign(record, event.record));
      data.trees.last = event.tree;
      for (const group of event.record.changed ? withGroups(data, event.node).slice(1) : []) {
        group.changed = [...new Set([...(group.changed ?? []), ...(event.record.changed ?? [])])];
      }
      break;
    case "node.answered":
      change(data, event.node, (record) => {
        record.status = "pending";
        record.commands = [...(record.commands ?? []), event.command];
      });
      break;
    case "node.cancelled":
      cancel(data, (id) => id === event.node || id.startsWith(`${event.node}/`), at);
      change(data, event.node, (record) => Object.assign(record, { status: "cancelled" }));
      break;
    case "nodes.skipped":
      for (const id of event.nodes) {
        const message = `${event.because} did not succeed.`;
        change(data, id, (record) => Object.assign(record, { status: "skipped", reason: "failure", message }));
      }
      break;
    case "nodes.reopened":
      reopen(data, event);
      break;
    case "nodes.amended":
      for (const id of event.nodes)
        change(data, id, (record) => Object.assign(record, { status: "pending", amendments: event.amendments }));
      break;
    case "approval.requested":
      change(data, event.node, (record) => Object.assign(record, { status: "awaiting-approval", asked: true }));
      reduceApprovals(data.approvals, event, at);
      break;
    case "approval.decided":
      change(data, event.node, (record) => Object.assign(record, { status: "pending" }));
      reduceApprovals(data.approvals, event, at);
      break;
  }
  return data;
}

export function observe(data: DagData, event: RunEvent, at: number): DagData {
  if (event.type === "command.applied" && event.wake) data.woken = true;
  if (event.type === "run.stopped" || (event.type === "run.resumed" && Object.values(event.limits ?? {}).some(Boolean)))
    delete data.woken;
  if (event.type === "step.called" && event.driver !== undefined) {
    for (const record of withGroups(data, nodeOfStep(event.step))) record.calls = (record.calls ?? 0) + 1;
  } else if (event.type === "step.finished" && event.usage) {
    for (const record of withGroups(data, nodeOfStep(event.step))) {
      record.usage = addUsage(record.usage ?? NO_USAGE, event.usage);
      if (event.childCalls) record.calls = (record.calls ?? 0) + event.childCalls;
    }
  } else if (event.type === "step.concerned") {
    const record = own(data.nodes, nodeOfStep(event.step));
    if (record) record.concerns = withConcerns(record.concerns ?? [], event);
  } else if (event.type === "run.stopped" && (event.status === "cancelled" || event.status === "superseded")) {
    cancel(data, () => true, at);
  } else if (event.type === "run.stopped") {
    // Left by a runner that died, where a pause then ended the run's steps.
    for (const record of Object.values(data.nodes)) if (record.status === "running") record.status = "pending";
  }
  return data;
}

/**
 * What has to be set back for the failed nodes of these passes to be tried again: they, what their failure skipped,
 * and the same within the passes that they name. The empty name stands for the top level. Only a person's
 * resume takes up a permanent failure.
 */
export function toReopen({ nodes }: DagData, passes: readonly string[], by: "retry" | "resume"): string[] {
  const failedIn = new Map<string, string[]>();
  for (const [id, { status, reason, allowed, details }] of Object.entries(nodes)) {
    if (by === "retry" && details?.permanent) continue;
    if (status === "failed" ? allowed : status !== "skipped" || reason !== "failure") continue;
    // A pass that is a single node has that node's id.
    for (const pass of [parentOf(id), `${id}/.`]) failedIn.get(pass)?.push(id) ?? failedIn.set(pass, [id]);
  }
  const found = new Set<string>();
  const pending = [...passes];
  for (const pass of pending) {
    for (const id of failedIn.get(pass) ?? []) {
      if (!found.has(id)) for (const inner of nodes[id]?.passes ?? []) pending.push(inner);
      found.add(id);
    }
  }
  return [...found];
}
