import { oneLine } from "@dogged/text";
import { z } from "zod";
import type { ListEntry, ParsedList } from "../format.js";
import { isRecord, type JsonDocument } from "./document.js";
import * as field from "./fields.js";

const issueSchema = z.object({
  id: field.id,
  title: field.prose,
  description: field.prose,
  design: field.prose,
  notes: field.prose,
  acceptance_criteria: field.criteria,
  priority: field.priority,
  status: field.status,
  is_template: z.boolean().nullish(),
  dependencies: z.array(z.object({ depends_on_id: field.id, type: field.status })).nullish(),
});

export function parseBeads(json: JsonDocument, records: readonly unknown[]): ParsedList {
  // An export can hold other records between its issues, such as memories.
  const objects = records.filter((record) => !isRecord(record) || (record._type ?? "issue") === "issue");
  const issues = objects.map((object) => ({ object, ...json.fields(object, issueSchema) }));
  const deleted = new Set(issues.filter(({ status }) => status === "tombstone").map(({ id }) => id));
  const read = issues.map(({ object, ...issue }) => {
    const links = deleted.has(issue.id) ? [] : (issue.dependencies ?? []);
    const linked = (kind: string): string[] =>
      links
        .filter((link) => (link.type ?? "blocks") === kind && !deleted.has(link.depends_on_id))
        .map((link) => link.depends_on_id);
    const entry: ListEntry = {
      id: issue.id,
      title: oneLine(issue.title) || issue.id,
      text: field.paragraphs(issue.description, { Design: issue.design, Notes: issue.notes }),
      criteria: issue.acceptance_criteria,
      ...json.needs(object, "dependencies", linked("blocks")),
      state: issue.is_template || issue.status === "pinned" ? "skipped" : field.stateOf(issue.status),
      // Some exports leave out a priority of 0, which is the highest.
      priority: issue.priority ?? (isRecord(object) && "priority" in object ? undefined : 0),
      line: json.lineOf(object),
      mark: json.mark(object, "status", { done: "closed", open: "open" }),
    };
    return { entry, parents: linked("parent-child") };
  });
  const byId = new Map(read.map(({ entry }) => [entry.id, entry]));
  for (const { entry, parents } of read) {
    const [first, ...others] = parents.flatMap((id) => byId.get(id) ?? []);
    entry.parent = first;
    // A task lies in one group, but each of its parents waits for it.
    for (const other of others) other.needs?.push(entry.id ?? "");
  }
  return { format: "beads", entries: read.map(({ entry }) => entry) };
}
