import { markTask, readTaskList, restoreMarks, TaskListError } from "../src/index.js";

const name = "list";
const bytes = (text: string) => new TextEncoder().encode(text);
const text = (data: Uint8Array) => Buffer.from(data).toString();

export const lines = (...all: string[]) => `${all.join("\n")}\n`;
export const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
export const jsonl = (...values: unknown[]) => lines(...values.map((value) => JSON.stringify(value)));

export const read = (source: string, options = {}) => readTaskList(bytes(source), { name, ...options });
export const tasks = (...all: string[]) => read(lines(...all)).tasks;
export const titles = (...all: string[]) => tasks(...all).map(({ title }) => title);
export const needs = (source: string) =>
  Object.fromEntries(read(source).tasks.map((task) => [task.id, task.needs.join(" ")]));
export const mark = (source: string, id: string, done = true, options = {}) =>
  text(markTask(bytes(source), id, done, { name, ...options }));
export const restore = (before: string, after: string) => text(restoreMarks(bytes(before), bytes(after), { name }));

export function refusal(source: string | Uint8Array, options = {}) {
  try {
    readTaskList(typeof source === "string" ? bytes(source) : source, { name, ...options });
  } catch (error) {
    if (error instanceof TaskListError) return error;
    throw error;
  }
  throw new Error("The list was not refused.");
}
