// The directory of one worker process: `owner.json`, a folder in `jobs` for each call, and the git stores.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { endCall } from "@dogged/core";
import { hasCode, messageOf } from "@dogged/errors";
import { currentProcess, livenessOf, makeDirectory, unlessMissing, writeDurably } from "@dogged/system";
import { processIdentitySchema } from "@dogged/system/schema";

export const JOBS = "jobs";
/** The call directories of a job. */
export const CALLS = { setup: "setup", main: "call" } as const;

type WorkerDirectory = { readonly directory: string; close(): Promise<void> };

/** Also removes what a build has made read-only. */
export async function removeFolder(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch (error) {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    await promisify(execFile)("chmod", ["-R", "u+rwX", path]);
    await rm(path, { recursive: true, force: true });
  }
}

/** Ends what still runs of a job, and removes its folder. */
export async function clearJob(directory: string): Promise<void> {
  for (const call of Object.values(CALLS)) await endCall(join(directory, call));
  await removeFolder(directory);
}

export async function clearWorkerDirectory(directory: string): Promise<void> {
  const jobs = (await unlessMissing(readdir(join(directory, JOBS)))) ?? [];
  await Promise.all(jobs.map((job) => clearJob(join(directory, JOBS, job))));
  await removeFolder(directory);
}

async function clearIfAbandoned(directory: string): Promise<void> {
  const recorded = await unlessMissing(readFile(join(directory, "owner.json"), "utf8"));
  if (recorded && livenessOf(processIdentitySchema.parse(JSON.parse(recorded))) === "dead")
    await clearWorkerDirectory(directory);
}

/** Makes this process's directory. If the process is killed a reaper clears it, and failing that the next worker here. */
export async function openWorkerDirectory(home: string, warn: (message: string) => void): Promise<WorkerDirectory> {
  const workers = join(home, "workers");
  await makeDirectory(workers);
  for (const name of await readdir(workers)) {
    await clearIfAbandoned(join(workers, name)).catch((error: unknown) =>
      warn(`What an earlier worker left in ${join(workers, name)} could not be cleared: ${messageOf(error)}`),
    );
  }
  const directory = await mkdtemp(join(workers, `${process.pid}-`));
  await writeDurably(join(directory, "owner.json"), JSON.stringify(currentProcess()));
  await makeDirectory(join(directory, JOBS));
  const entry = fileURLToPath(new URL("reaper-main.js", import.meta.url));
  const reaper = spawn(process.execPath, [entry, directory], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  await once(reaper, "spawn");
  return { directory, close: () => clearWorkerDirectory(directory).finally(() => reaper.kill()) };
}
