// One file for each schedule, in the project's part of the user's state.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Project, projectPaths } from "@dogged/core";
import { DoggedError, firstIssue, PROGRAM } from "@dogged/errors";
import { withLock } from "@dogged/locks-and-leases";
import { ifPresent, makeDirectory, systemDisk, tryParseJson } from "@dogged/system";
import { type Schedule, scheduleSchema } from "./schedule.js";

const LONGEST_WAIT_MS = 120_000;

const folderOf = ({ directory }: Project): string => join(directory, "schedules");
const fileOf = (project: Project, id: string): string => join(folderOf(project), `${id}.json`);

export function scheduleIds(project: Project): string[] {
  const names = ifPresent(() => readdirSync(folderOf(project))) ?? [];
  return names.flatMap((name) => /^(\w[\w-]*)\.json$/.exec(name)?.[1] ?? []).sort();
}

/** `undefined` if there is none. Throws `schedule-unreadable`. */
export function readSchedule(project: Project, id: string): Schedule | undefined {
  const file = fileOf(project, id);
  const text = ifPresent(() => readFileSync(file, "utf8"));
  if (text === undefined) return undefined;
  const { data, error } = scheduleSchema.safeParse(tryParseJson(text));
  if (data) return { ...data, id };
  throw new DoggedError("schedule-unreadable", `${file} is damaged, or from a newer release: ${firstIssue(error)}.`, {
    hint: `Update Dogged, or add the schedule again after: ${PROGRAM} schedule remove ${id}`,
  });
}

/** Has the schedule to itself for the length of `work`. Saving `undefined` removes it. */
export function withSchedule<Value>(
  project: Project,
  id: string,
  work: (save: (schedule: Schedule | undefined) => Promise<void>) => Promise<Value>,
): Promise<Value> {
  const file = fileOf(project, id);
  return withLock(
    { directory: projectPaths(project).leases, key: `schedule:${id}` },
    (lease) =>
      work(async (schedule) => {
        await makeDirectory(folderOf(project));
        if (schedule) return lease.commit(file, `${JSON.stringify(schedule)}\n`);
        await systemDisk.remove(file);
        await systemDisk.syncDirectory(folderOf(project));
      }),
    { waitMs: LONGEST_WAIT_MS },
  );
}
