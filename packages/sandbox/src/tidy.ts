import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import { hasCode } from "@dogged/errors";
import { lowerGuards } from "./guards.js";
import { filesIn, type Job } from "./job.js";

/** Also removes what a build has made read-only. */
async function removeFolder(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    await remove();
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    await promisify(execFile)("/bin/chmod", ["-R", "u+rwX", path]);
    await remove();
  }
}

/** Removes all that the sandbox of one process has left. Safe to repeat. */
export async function tidy(job: Job, directory: string, late: boolean): Promise<void> {
  await lowerGuards(job, directory, late);
  await Promise.all([job.temporary, job.sockets, filesIn(directory).git].map(removeFolder));
}
