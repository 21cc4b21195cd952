import { resolve } from "node:path";
import { allProjects, type Host, type Project, unstoppedRuns } from "@dogged/core";
import { messageOf } from "@dogged/errors";
import type { Job } from "./job.js";
import { needsTending } from "./schedule.js";
import { readSchedule, scheduleIds } from "./schedule-store.js";
import { deathKey } from "./state.js";

/** A job that is called for. Its `key` stays the same for as long as it is. */
export interface Need extends Pick<Job, "project" | "run" | "schedule"> {
  readonly key: string;
  readonly cwd: string;
}

export interface Survey {
  readonly needs: Need[];
  /** When the next firing is due. */
  nextAt: number;
  readonly problems: string[];
}

async function surveyProject(project: Project, { clock }: Host, found: Survey): Promise<void> {
  const runs = await unstoppedRuns({ project, clock });
  for (const run of runs.filter(({ hasRunner }) => !hasRunner))
    found.needs.push({ key: deathKey(project, run), project, cwd: run.workspace, run });
  const unstopped = new Set(runs.map(({ id }) => id));
  for (const id of scheduleIds(project)) {
    try {
      const schedule = readSchedule(project, id);
      if (!schedule) continue;
      const cwd = resolve(project.mainRoot, schedule.folder);
      if (needsTending(schedule, clock.now(), unstopped))
        found.needs.push({ key: `${project.directory}#${id}`, project, cwd, schedule: id });
      else found.nextAt = Math.min(found.nextAt, schedule.nextAt ?? Infinity);
    } catch (error) {
      found.problems.push(messageOf(error));
    }
  }
}

/** Looks over all of the user's projects. It reads no journal, and nothing of a run that has stopped. */
export async function survey(host: Host): Promise<Survey> {
  const found: Survey = { needs: [], nextAt: Infinity, problems: [] };
  for (const project of allProjects(host.project.home)) {
    await surveyProject(project, host, found).catch((error: unknown) => {
      found.problems.push(`${project.root}: ${messageOf(error)}`);
    });
  }
  return found;
}
