import { join } from "node:path";
import { messageOf } from "@dogged/errors";
import type { Attempt } from "../contracts/step-type.js";
import { shownPatch } from "../history/shown-patch.js";
import { fileNameFor } from "../store/paths.js";
import { projectRedactor } from "../store/secret-args.js";
import { writeInside } from "../store/write-inside.js";
import type { Footprint } from "./footprint.js";
import type { TaskFiles } from "./task.js";

export interface Originals {
  readonly prompt?: string;
  readonly answer: string | undefined;
  readonly footprint: Footprint | undefined;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>> | undefined;
}

const NAMES = { prompt: "prompt.md", answer: "answer.md", patch: "changes.patch" } as const;

export const taskFolder = ({ artifacts, step }: Attempt): string => join(artifacts, "tasks", fileNameFor(step));

/** Writes copies for people. The journal and the snapshots hold the originals, so a failure is only a warning. */
export async function keepFiles(attempt: Attempt, originals: Originals): Promise<TaskFiles> {
  const { prompt, answer, footprint, cwd, env } = originals;
  const directory = taskFolder(attempt);
  // A task's own variables may hold secrets too.
  const redact = env ? projectRedactor(attempt.host.project, { ...attempt.host.env, ...env }) : attempt.host.redact;
  const files: TaskFiles = {};
  const keep = async (name: keyof TaskFiles, text: string | undefined): Promise<void> => {
    if (!text) return;
    await writeInside(attempt.artifacts, join(directory, NAMES[name]), redact(text));
    files[name] = join(directory, NAMES[name]);
  };
  try {
    await keep("prompt", prompt);
    await keep("answer", answer);
    if (footprint?.changes.length) {
      const paths = footprint.changes.map(({ path }) => path);
      await keep("patch", (await shownPatch(attempt.snapshots(cwd), footprint, redact, paths)).patch);
    }
  } catch (error) {
    attempt.host.warn(`The files of step ${attempt.step} were not all kept in ${directory}: ${messageOf(error)}`);
  }
  return files;
}
