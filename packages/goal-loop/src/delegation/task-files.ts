import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryParseJson, writeDurably } from "@dogged/system";
import { z } from "zod";
import { replySchema, type ToolReply } from "../tools/worker-tools.js";

// In a folder of an agent's directory, its tools leave tasks, and the run's owner leaves the answers.
const tasksFolder = (directory: string): string => join(directory, "delegates");
const openMark = (directory: string): string => join(tasksFolder(directory), "open");
const fileOf = (directory: string, id: string, what: "task" | "answer"): string =>
  join(tasksFolder(directory), `${id}.${what}`);

export const TASK_ID = /^[0-9a-f]{8}$/;

export const taskSchema = z.object({
  task: z.string().trim().min(1).max(32_000).describe("All that the delegate needs to know: it sees nothing else"),
  readOnly: z.boolean().optional().describe("It may change no file"),
});
export type Task = z.infer<typeof taskSchema>;

export function acceptTasks(directory: string): void {
  mkdirSync(tasksFolder(directory), { recursive: true, mode: 0o700 });
  writeFileSync(openMark(directory), "", { mode: 0o600 });
}

export const refuseTasks = (directory: string): void => rmSync(openMark(directory), { force: true });
export const acceptsTasks = (directory: string): boolean => existsSync(openMark(directory));
export const hasTasksFolder = (directory: string): boolean => existsSync(tasksFolder(directory));

/** The directory of the agent that does a task. */
export const delegateDirectory = (directory: string, id: string): string => join(tasksFolder(directory), id);

export async function leaveTask(directory: string, task: Task): Promise<string> {
  const id = randomBytes(4).toString("hex");
  await writeDurably(fileOf(directory, id, "task"), JSON.stringify(task));
  return id;
}

export function taskIds(directory: string): string[] {
  const names = hasTasksFolder(directory) ? readdirSync(tasksFolder(directory)) : [];
  return names.map((name) => name.replace(/\.task$/, "")).filter((id, at) => id !== names[at] && TASK_ID.test(id));
}

/** `undefined` for a file that the tool did not write. */
export function readTask(directory: string, id: string): Task | undefined {
  return taskSchema.safeParse(tryParseJson(readFileSync(fileOf(directory, id, "task"), "utf8"))).data;
}

export function leaveAnswer(directory: string, id: string, answer: ToolReply): Promise<void> {
  return writeDurably(fileOf(directory, id, "answer"), JSON.stringify(answer));
}

export function readAnswer(directory: string, id: string): ToolReply | undefined {
  const file = fileOf(directory, id, "answer");
  return existsSync(file) ? replySchema.parse(JSON.parse(readFileSync(file, "utf8"))) : undefined;
}
