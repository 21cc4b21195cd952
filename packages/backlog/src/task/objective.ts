import { clip, clipTail, quoted, section } from "@dogged/core";
import { type BacklogData, type Entry, entriesOf } from "../run/state.js";

const MOST_NOTES = 10;

function noteFrom({ task, status, summary }: Entry): string {
  const said =
    status === "skipped"
      ? "It was skipped, so its work may be missing."
      : clipTail(summary?.trim() || "It is done.", 700);
  return `${task.id}, ${clip(task.title, 200)}: ${said}`;
}

/** What a task's agent is asked for. It is all that the agent knows of the list. */
export function objectiveOf(data: BacklogData, listTitle: string, entry: Entry): string {
  const { task, messages, start } = entry;
  const place = `It is ${task.id}, number ${data.entries.indexOf(entry) + 1} of ${data.entries.length} in the list "${clip(listTitle, 300)}"`;
  const under = task.section.length > 0 ? `, under "${clip(task.section.join(" > "), 500)}"` : "";
  const notes = entriesOf(data, [...new Set([...task.needs, ...(start?.carries ?? [])])]).slice(-MOST_NOTES);
  const checks = (data.terms.checks ?? []).map((check) => `- ${clip(check, 1000)}`);
  const parts = [
    clip(task.title, 2000),
    clip(task.text, 40_000),
    section(
      "It is done when",
      task.criteria.length > 0 && clip(task.criteria.map((criterion) => `- ${criterion}`).join("\n"), 16_000),
    ),
    section(
      "Its place",
      `${place}${under}. Do this task alone. The host commits it and ticks it in the list, so do neither.`,
      task.context && quoted("context", task.context),
      Boolean(start?.carries.length && start.mayHold) &&
        "Earlier tasks have written tests that still fail. Make those pass that are this task's concern.",
      Boolean((start?.carries.length && !start.mayHold) || start?.finishes) &&
        "Tests were written ahead of their code. No later task takes them on, so they must all pass with this one.",
      start?.mayHold && "Tests that need the code of a later task may be left failing. Do not write that code.",
      start?.mayHold && checks.length > 0 && `Apart from those tests, these must pass:\n${checks.join("\n")}`,
    ),
    section(
      "Notes from the tasks that it needs",
      notes.length > 0 && quoted("notes", notes.map(noteFrom).join("\n\n")),
    ),
    section("From the user", ...messages.slice(-MOST_NOTES).map((text) => quoted("message", text))),
  ];
  return parts.filter(Boolean).join("\n\n");
}
