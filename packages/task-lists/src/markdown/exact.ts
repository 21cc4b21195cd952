import { firstIssue, messageOf } from "@dogged/errors";
import { z } from "zod";
import { TaskListError } from "../error.js";
import type { Line } from "./lines.js";

const OPENING = "<!-- task: {";

const texts = z.array(z.string());
const exactSchema = z
  .strictObject({
    ...{ id: z.string(), title: z.string(), text: z.string(), context: z.string() },
    ...{ criteria: texts, checks: texts, needs: texts, section: texts },
    expectsFailingTests: z.boolean(),
    /** The title and the text name no dependency, whatever they say. */
    literal: z.boolean(),
  })
  .partial();

/** The fields of a task that Markdown cannot hold as they are. They stand in a comment under its box. */
export type Exact = z.infer<typeof exactSchema>;

export function exactComment(exact: Exact): string {
  const json = JSON.stringify(exact).replace(/[<>]/g, (sign) => (sign === "<" ? "\\u003c" : "\\u003e"));
  return `${OPENING}${json.slice(1)} -->`;
}

export function exactIn(details: readonly Line[], file: string): Exact {
  const line = details.find(({ kind, text }) => kind === "comment" && text.startsWith(OPENING));
  if (!line) return {};
  try {
    return exactSchema.parse(JSON.parse(line.text.slice(OPENING.length - 1, -"-->".length)));
  } catch (cause) {
    const what = `This task comment cannot be read: ${cause instanceof z.ZodError ? firstIssue(cause) : messageOf(cause)}.`;
    throw new TaskListError("invalid-list", what, {
      file,
      line: line.number,
      hint: "Mend its JSON, or remove it.",
      cause,
    });
  }
}
