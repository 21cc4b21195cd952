import { isDeepStrictEqual } from "node:util";
import { oneLine } from "@dogged/text";
import { failingTestsJudge } from "../failing-tests.js";
import type { ListedTask } from "../schema.js";
import { GOES_ON, LEGEND } from "./boxes.js";
import { detailsOf } from "./details.js";
import { type Exact, exactComment } from "./exact.js";
import { linesOf } from "./lines.js";
import { mayNameNeeds } from "./needs.js";
import { PHASE, parseMarkdown } from "./parse.js";

const SIGNS = { open: " ", done: "x", skipped: "-" };
const MAX_HEADINGS = 5;

/** The probe in `survives` meets the same warnings, and counts them. */
const ignore = (): undefined => undefined;
const indented = (text: string, margin: string): string[] => text.split("\n").map((line) => line && margin + line);

function checkLines(command: string): string[] {
  const longest = (command.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(Math.max(3, longest + 1));
  if (command.includes("\n")) return ["  - check:", ...indented(`${fence}sh\n${command}\n${fence}`, "    ")];
  const ticks = "`".repeat(longest + 1);
  return [`  - check: ${[ticks, command, ticks].join(longest > 0 ? " " : "")}`];
}

function taskLines(task: ListedTask, exact: Exact, idFirst: boolean): string[] {
  const title = exact.title === undefined ? task.title : oneLine(task.title.replace(/[^\p{L}\d.,'-]/gu, " ")) || "Task";
  const id = exact.id === undefined ? task.id : task.id.replace(/[^\w#.-]/g, "_");
  const head = idFirst ? `${id} ${title}` : `${title} {#${id}}`;
  const text = exact.text === undefined ? task.text : "";
  const criteria = exact.criteria ? [] : task.criteria;
  return [
    `- [${SIGNS[task.state]}]${task.optional ? "*" : ""} ${head}`,
    ...(Object.keys(exact).length > 0 ? [`  ${exactComment(exact)}`] : []),
    ...(GOES_ON.test(text) ? [""] : []),
    ...(text ? indented(text, "  ") : []),
    ...(task.needs.length > 0 && !exact.needs ? [`  - needs: ${task.needs.join(", ")}`] : []),
    ...(exact.checks ? [] : task.checks.flatMap(checkLines)),
    ...(criteria.length > 0 ? ["  - criteria:", ...criteria.map((criterion) => `    - ${criterion}`)] : []),
  ];
}

/** Whether the reader gives a field back, when a task has nothing else that could disturb it. */
function survives(task: ListedTask, field: "id" | "title" | "text" | "criteria" | "checks", idFirst: boolean): boolean {
  if (task[field].length === 0) return field !== "title";
  if (field === "text" && detailsOf([...linesOf(task.text, ignore)], ignore).needs.length > 0) return false;
  const id = idFirst ? "T1" : "a";
  const plain = {
    ...task,
    id,
    title: "A",
    text: "",
    criteria: [],
    checks: [],
    needs: [],
    optional: false,
    state: "open" as const,
  };
  // The check and the second task show whether the field swallows what follows it.
  const probe = { ...plain, checks: ["true"], [field]: task[field] };
  const text = [...taskLines(probe, {}, idFirst), "- [ ] B -->"].join("\n");
  if (/[^\P{Cc}\n\t]|\p{Cs}|<!-- task:/u.test(text)) return false;
  const { entries, format, warnings } = parseMarkdown({ text, name: "" });
  const [read] = entries;
  const keys = ["id", "title", "text", "criteria", "checks", "optional", "state"] as const;
  return (
    format === "markdown" &&
    entries.length === 2 &&
    warnings?.length === 0 &&
    (read?.needs?.length === 0 || mayNameNeeds(`${probe.title}\n${probe.text}`)) &&
    keys.every((key) => isDeepStrictEqual(read?.[key], probe[key]))
  );
}

function fitsHeadings(section: readonly string[]): boolean {
  const fits = (title: string): boolean =>
    /^[\p{L}\d][^\p{C}<]{0,200}$/u.test(title) && title === oneLine(title) && !/#$|\[/.test(title);
  return (
    section.length > 0 && section.length <= MAX_HEADINGS && section.every(fits) && !LEGEND.test(section.at(-1) ?? "")
  );
}

/** A Markdown checklist that `readTaskList` reads as these tasks, apart from their lines. */
export function formatTaskList(tasks: readonly ListedTask[]): string {
  // With these, ids such as T001 would make it a spec-kit list, which implies an order.
  const hasPhases = tasks.some(({ section }) => section.some((title) => PHASE.test(title)));
  const expectsFailingTests = failingTestsJudge();
  const lines: string[] = [];
  let headings: readonly string[] = [];
  for (const task of tasks) {
    const { id, title, text, criteria, needs, section, context } = task;
    if (fitsHeadings(section) && !isDeepStrictEqual(section, headings)) {
      const differs = section.findIndex((each, depth) => each !== headings[depth]);
      for (let depth = differs < 0 ? section.length - 1 : differs; depth < section.length; depth++) {
        lines.push(...(lines.at(-1) ? [""] : []), `${"#".repeat(depth + 2)} ${section[depth]}`, "");
      }
      headings = section;
    }
    const idFirst = (hasPhases ? /^T\d{1,2}$/ : /^T\d{1,9}$/).test(id);
    const exact: Exact = {};
    for (const field of ["id", "title", "text", "criteria", "checks"] as const) {
      if (!survives(task, field, idFirst)) Object.assign(exact, { [field]: task[field] });
    }
    if (needs.length > 400 || !needs.every((need) => /^#?[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?$/.test(need)))
      exact.needs = needs;
    if (!isDeepStrictEqual(section, headings)) exact.section = section;
    if (context) exact.context = context;
    if (mayNameNeeds(title) || text.split("\n").some(mayNameNeeds)) exact.literal = true;
    if (expectsFailingTests({ title, details: [text, ...criteria], section, notes: [] }) !== task.expectsFailingTests) {
      exact.expectsFailingTests = task.expectsFailingTests;
    }
    for (const line of taskLines(task, exact, idFirst)) lines.push(line);
  }
  return lines.map((line) => `${line}\n`).join("");
}
