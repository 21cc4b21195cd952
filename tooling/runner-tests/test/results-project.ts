import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { type RunOptions, type RunWithResults, runWithResults, type TestResult } from "@dogged/test-results";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { onTestFinished } from "vitest";
import { installRunners } from "../src/install.js";

export interface Ran extends RunWithResults {
  /** One line for each test, sorted. */
  readonly lines: string[];
  readonly messages: string;
}

function lineOf({ status, whole, unit, file, line, name }: TestResult): string {
  return [status, whole && "whole", unit && `[${unit}]`, file && (line ? `${file}:${line}` : file), name]
    .filter(Boolean)
    .join(" ");
}

/** A project in a folder with a space in its name, where every runner can be run. */
export async function project(files: Record<string, string>) {
  const runners = await installRunners();
  const HOME = scratchDirectory(onTestFinished);
  const root = join(HOME, "my project");
  writeFiles(root, files);
  symlinkSync(runners.nodeModules, join(HOME, "node_modules"));
  const PATH = `${runners.env.PATH}:${join(runners.nodeModules, ".bin")}`;
  async function run(command: string, options: RunOptions = {}): Promise<Ran> {
    const ran = await runWithResults(command, {
      ...options,
      cwd: root,
      env: { ...runners.env, HOME, PATH, ...options.env },
    });
    const { tests } = ran.report;
    return { ...ran, lines: tests.map(lineOf).sort(), messages: tests.map(({ message }) => message ?? "").join("\n") };
  }
  return { root, run };
}
