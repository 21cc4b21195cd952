// The nodes inside a group, which the graph does not draw.
import type { NodeState } from "@dogged/sdk";
import { whole } from "./format.js";
import type { Run } from "./run.js";
import { type Tone, toneOf } from "./status.js";

type Nodes = Run["nodes"];

const URGENCY: readonly Tone[] = ["bad", "warn", "busy", "good", "idle"];

/** With the item that it works on, if it lies in an `each`. */
export const nodeName = (id: string, item: string | undefined): string => (item ? `${item} (${id})` : id);

/** Failures first, then those that wait for a person, and so on. Within each, in the order of the items. */
export function nodesInside(nodes: Nodes, group: string): NodeState[] {
  const rank = ({ status }: NodeState): number => URGENCY.indexOf(toneOf(status));
  const index = ({ id }: NodeState): number => Number.parseInt(id.slice(group.length + 1), 10) || 0;
  return [...nodes.values()]
    .filter(({ id }) => id.startsWith(`${group}/`))
    .sort((a, b) => rank(a) - rank(b) || index(a) - index(b));
}

/** By id or by item. A node inside a group counts only where the group's own id does not match. */
export function findNodes(nodes: Nodes, search: string): string[] {
  const has = (text: string = ""): boolean => text.toLowerCase().includes(search);
  const matches = ({ id, item }: NodeState): boolean => {
    const [top] = id.split("/", 1);
    return has(item) || (has(id) && (top === id || !has(top)));
  };
  return search ? [...nodes.values()].filter(matches).map(({ id }) => id) : [];
}

/** Such as `3 of 40 failed`, for each top-level `each` that has a failed item. */
export function failedShares(nodes: Nodes): Map<string, string> {
  const items = new Map<string, Map<string, boolean>>();
  for (const { id, item, status } of nodes.values()) {
    const [group = "", index = ""] = item ? id.split("/", 2) : [];
    const failed = items.get(group) ?? new Map<string, boolean>();
    if (item) items.set(group, failed.set(index, failed.get(index) || status === "failed"));
  }
  const shares = [...items].map(([group, failed]) => ({
    group,
    all: failed.size,
    count: [...failed.values()].filter(Boolean).length,
  }));
  return new Map(
    shares.flatMap(({ group, all, count }) => (count > 0 ? [[group, `${whole(count)} of ${whole(all)} failed`]] : [])),
  );
}
