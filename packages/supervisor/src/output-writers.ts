import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { DoggedError } from "@dogged/errors";
import { outputPaths } from "./paths.js";
import { unlessGone } from "./proc-file.js";
import { type ProcessEntry, systemTable } from "./process-table.js";

const OWNER_WRITE = 0o200;

function writesTo(pid: number, files: readonly string[]): boolean {
  const descriptors = unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.some((fd) => {
    const link = `/proc/${pid}/fd/${fd}`;
    return unlessGone(() => files.includes(readlinkSync(link)) && (lstatSync(link).mode & OWNER_WRITE) !== 0);
  });
}

/** The pids that have write access, from what `lsof -F pa` prints. */
export function parseLsof(text: string): number[] {
  return text.split(/^p/m).flatMap((block) => (/^a[wu]$/m.test(block) ? [Number.parseInt(block, 10)] : []));
}

function askLsof(files: readonly string[]): number[] {
  const { stdout, error } = spawnSync("/usr/sbin/lsof", ["-w", "-F", "pa", "--", ...files], { encoding: "latin1" });
  if (!error) return parseLsof(stdout);
  throw new DoggedError("no-process-table", `Could not list open files: ${error.message}`, {
    hint: "Check that /usr/sbin/lsof runs.",
    cause: error,
  });
}

/**
 * The processes that hold a directory's output files open for writing, which they can only have inherited from its
 * keeper. This finds a child whose keeper died between starting it and recording it.
 */
export function outputWriters(directory: string): ProcessEntry[] {
  const files = Object.values(outputPaths(realpathSync(directory))).filter((path) => existsSync(path));
  if (files.length === 0) return [];
  // Listed first: if a pid is reused meanwhile, the start time is the old one and matches nothing.
  const entries = systemTable.list();
  if (process.platform === "linux") return entries.filter((entry) => writesTo(entry.pid, files));
  const pids = askLsof(files);
  return entries.filter((entry) => pids.includes(entry.pid));
}
