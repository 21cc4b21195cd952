import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeDurably } from "@dogged/system";
import { z } from "zod";
import type { ToolReply } from "../tools/worker-tools.js";

// A tray is a folder on an agent's desk. Its tools leave tasks there, and the run's owner leaves the answers.
const trayOf = (desk: string): string => join(desk, "delegates");
const openMark = (desk: string): string => join(trayOf(desk), "open");
const fileOf = (desk: string, id: string, what: "task" | "answer"): string => join(trayOf(desk), `${id}.${what}`);

export const TASK_ID = /^[0-9a-f]{8}$/;

export const taskSchema = z.object({
  task: z.string().trim().min(1).max(32_000).describe("All that the delegate needs to know: it sees nothing else"),
  readOnly: z.boolean().optional().describe("It may change no file"),
});
export type Task = z.infer<typeof taskSchema>;

const answerSchema = z.object({ ok: z.boolean(), text: z.string() });

export function openTray(desk: string): void {
  mkdirSync(trayOf(desk), { recursive: true, mode: 0o700 });
  writeFileSync(openMark(desk), "", { mode: 0o600 });
}

export const closeTray = (desk: string): void => rmSync(openMark(desk), { force: true });
export const isTrayOpen = (desk: string): boolean => existsSync(openMark(desk));
export const hasTray = (desk: string): boolean => existsSync(trayOf(desk));

/** The desk of the agent that does a task. */
export const deskFor = (desk: string, id: string): string => join(trayOf(desk), id);

export async function leaveTask(desk: string, task: Task): Promise<string> {
  const id = randomBytes(4).toString("hex");
  await writeDurably(fileOf(desk, id, "task"), JSON.stringify(task));
  return id;
}

export function taskIds(desk: string): string[] {
  const names = hasTray(desk) ? readdirSync(trayOf(desk)) : [];
  return names.map((name) => name.replace(/\.task$/, "")).filter((id, at) => id !== names[at] && TASK_ID.test(id));
}

/** `undefined` for a file that the tool did not write. */
export function readTask(desk: string, id: string): Task | undefined {
  try {
    return taskSchema.parse(JSON.parse(readFileSync(fileOf(desk, id, "task"), "utf8")));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof z.ZodError) return undefined;
    throw error;
  }
}

export function leaveAnswer(desk: string, id: string, answer: ToolReply): Promise<void> {
  return writeDurably(fileOf(desk, id, "answer"), JSON.stringify(answer));
}

export function readAnswer(desk: string, id: string): ToolReply | undefined {
  const file = fileOf(desk, id, "answer");
  return existsSync(file) ? answerSchema.parse(JSON.parse(readFileSync(file, "utf8"))) : undefined;
}
