import { clip, oneLine } from "@dogged/text";
import { z } from "zod";
import type { ListEntry, ParsedList } from "../format.js";
import type { JsonDocument } from "./document.js";
import * as field from "./fields.js";

const headSchema = z.object({
  name: field.prose.catch(""),
  project: field.prose.catch(""),
  title: field.prose.catch(""),
  description: field.prose.catch(""),
  branchName: field.prose,
});

const storySchema = z
  .object({
    id: field.id.nullish(),
    title: field.prose,
    name: field.prose,
    description: field.prose,
    notes: field.prose.catch(""),
    acceptanceCriteria: field.criteria,
    acceptance_criteria: field.criteria,
    steps: field.criteria,
    checks: field.commands,
    dependsOn: field.ids,
    depends_on: field.ids,
    dependencies: field.ids,
    blockedBy: field.ids,
    priority: field.priority,
    passes: z.union([z.boolean(), z.stringbool(), z.literal([0, 1])], "expected true or false").nullish(),
    status: field.status,
  })
  .refine((story) => story.title || story.name || story.description, "it has no title");

function entryOf(json: JsonDocument, object: unknown, context: string): ListEntry {
  const story = json.fields(object, storySchema);
  const title = story.title || story.name;
  const keys = ["dependsOn", "depends_on", "dependencies", "blockedBy"] as const;
  const byStatus = story.passes === undefined && story.status !== undefined;
  const stated = field.stateOf(story.status);
  const whole = oneLine(title || story.description);
  const short = title ? whole : clip(whole, 200);
  return {
    id: story.id || undefined,
    title: short,
    text: field.paragraphs(short === story.description ? "" : story.description, { Notes: story.notes }),
    criteria: [...story.acceptanceCriteria, ...story.acceptance_criteria, ...story.steps],
    checks: story.checks,
    ...json.needs(
      object,
      keys.find((key) => story[key].length > 0) ?? "id",
      keys.flatMap((key) => story[key]),
    ),
    state: story.passes ? "done" : byStatus || stated === "skipped" ? stated : "open",
    priority: story.priority,
    context,
    note: "",
    line: json.lineOf(object),
    mark: byStatus
      ? json.mark(object, "status", { done: "done", open: "open" })
      : json.mark(object, "passes", { done: true, open: false }),
  };
}

export function parsePrd(json: JsonDocument, root: unknown, stories: readonly unknown[]): ParsedList {
  const head = json.fields(Array.isArray(root) ? {} : root, headSchema);
  const context = clip(head.description, 2000);
  return {
    format: "prd",
    title: head.name || head.project || head.title,
    branch: head.branchName,
    entries: stories.map((story) => entryOf(json, story, context)),
  };
}
