import { tooManyTasks } from "../check.js";
import { TaskListError } from "../error.js";
import type { ListSource, ParsedList } from "../format.js";
import { MAX_TASKS } from "../schema.js";
import { parseBeads } from "./beads.js";
import { isRecord, JsonDocument } from "./document.js";
import { parsePrd } from "./prd.js";
import { parseTaskMaster, tagsOf } from "./task-master.js";

function recordsOf(json: JsonDocument): unknown[] {
  const records: unknown[] = [];
  let line = 0;
  for (const { 0: text, index: start } of json.source.text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    line++;
    const record = text.trim() ? json.parse({ start, end: start + text.length, line }) : undefined;
    if (record === undefined) continue;
    if (!isRecord(record)) throw json.invalid("This line is not an object.", line, "Write one issue on each line.");
    if (records.push(record) > 2 * MAX_TASKS) throw tooManyTasks(json.source.name, line);
  }
  return records;
}

const hasKey = (items: unknown, key: string): items is unknown[] =>
  Array.isArray(items) && items.some((item) => isRecord(item) && key in item);

/** Gives `undefined` for a file that is not JSON. */
export function parseJson(source: ListSource): ParsedList | undefined {
  const text = source.text.trimStart();
  const namedJson = text !== "" && /\.(?:json[cl]?|ndjson)$/i.test(source.name);
  if (!namedJson && !/^(?:\{\s*["}/]|\[\s*\{)/.test(text)) return undefined;
  const json = new JsonDocument(source);
  if (text.startsWith("```"))
    throw json.invalid("The JSON is inside a Markdown fence.", 1, "Remove the fence's lines.");
  // An object that fills the first line and is followed by more is the first of several.
  const first = /^[^\r\n]*/.exec(text)?.[0] ?? "";
  const severalLines = first.trimEnd().endsWith("}") && /^\s*[{<]/.test(text.slice(first.length));
  if (!text.startsWith("[") && (severalLines || /\.(?:jsonl|ndjson)$/i.test(source.name))) {
    return parseBeads(json, recordsOf(json));
  }

  const root = json.parse();
  if (hasKey(root, "issue_type")) return parseBeads(json, root);
  if (Array.isArray(root)) return parsePrd(json, root, root);
  if (isRecord(root)) {
    const stories = [root.userStories, root.user_stories, root.stories, root.features].find(Array.isArray);
    if (hasKey(root.tasks, "passes") || hasKey(root.tasks, "dependsOn")) return parsePrd(json, root, root.tasks);
    if (stories) return parsePrd(json, root, stories);
    const tags = tagsOf(root);
    if (tags.size > 0) return parseTaskMaster(json, tags);
    if ("id" in root && "title" in root) return parseBeads(json, [root]);
  }
  const hint = 'A prd.json has "userStories", a Task Master file has "tasks", and beads has one issue on each line.';
  throw new TaskListError("no-tasks", "This JSON has no tasks in a known format.", {
    file: source.name,
    line: 1,
    hint,
  });
}
