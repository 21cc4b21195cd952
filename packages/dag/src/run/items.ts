// How the items of an `each` are named for people, who know them by their content and not by their index.
import { type Alert, clip, oneLine } from "@dogged/core";
import { isMapping } from "../file/fields.js";
import { type DagData, type NodeRecord, withParents } from "./state.js";

const NAMING_FIELDS = ["name", "title", "path", "file", "id"];
const LONGEST_NAME = 80;
const MOST_ALERTS = 20;

/** The item is the first of `variables`. It is masked first, as a cut could split a secret. */
export function itemName(variables: Readonly<Record<string, unknown>>, redact: (text: string) => string): string {
  const [item] = Object.values(variables);
  const field = isMapping(item) ? NAMING_FIELDS.map((name) => item[name]).find(Boolean) : undefined;
  const named = field ?? item;
  const text = typeof named === "string" ? named : (JSON.stringify(named) ?? "");
  return oneLine(redact(text), LONGEST_NAME);
}

/** Such as `lint/7 (src/a.js)`. */
export const nodeName = (id: string, { item }: Pick<NodeRecord, "item">): string => (item ? `${id} (${item})` : id);

/** The innermost failures inside items, without those that a group around them has allowed or overcome. */
export function failedItems({ nodes }: Pick<DagData, "nodes">): Alert[] {
  const failed = Object.entries(nodes).filter(([, { status, item }]) => status === "failed" && item);
  const groups = new Set(failed.flatMap(([id]) => withParents(id).slice(1)));
  const isExcused = (id: string): boolean => nodes[id]?.allowed === true || nodes[id]?.status === "succeeded";
  return failed
    .filter(([id]) => !groups.has(id) && !withParents(id).some(isExcused))
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .slice(0, MOST_ALERTS)
    .map(([id, record]) => ({
      title: `${record.item} (${id}) failed`,
      text: clip(record.message ?? "", 300),
      node: id,
    }));
}
