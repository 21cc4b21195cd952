import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** The lines of each file, by its relative path. */
export type Files = ReadonlyMap<string, readonly string[]>;

const linesOf = (file: string): string[] => readFileSync(file, "utf8").split("\n").filter(Boolean);

/** Empty if there is no such folder. Git's own files are left out. */
export function readFiles(root: string): Files {
  const files = new Map<string, string[]>();
  const visit = (folder: string): void => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.name === ".git") continue;
      if (entry.isDirectory()) visit(path);
      else files.set(path, linesOf(join(root, path)));
    }
  };
  if (existsSync(root)) visit("");
  return files;
}

export const allLines = (files: Files): string[] => [...files.values()].flat();

/** The lines of a file, or of all that a folder holds. */
export const linesAt = (path: string): string[] =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? linesOf(path) : allLines(readFiles(path));

/** A line that a step wrote. */
export interface StepLine {
  readonly line: string;
  readonly type: "work" | "tampered";
  /** Names the one start of a process that wrote it. */
  readonly start: string;
  readonly run: string;
  readonly name: string;
  readonly path: string;
}

export function parseStepLine(line: string): StepLine | undefined {
  const [type, start = "", path = ""] = line.split(":");
  const [run = "", name = ""] = start.split("/");
  return type === "work" || type === "tampered" ? { line, type, start, run, name, path } : undefined;
}
