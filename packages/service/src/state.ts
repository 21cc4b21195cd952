// What the service keeps for all projects: its lease, and the deaths that it leaves alone.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { allProjects, type Host, type Project, type UnstoppedRun, unstoppedRuns } from "@dogged/core";
import { type Leases, openLeases } from "@dogged/locks-and-leases";
import { ifPresent, makeDirectory, systemDisk, tryParseJson, writeDurably } from "@dogged/system";
import { z } from "zod";

/** `leftAlone` says why, for each `deathKey`. */
const stateSchema = z.object({ since: z.number(), leftAlone: z.record(z.string(), z.string()) });
export type ServiceState = z.infer<typeof stateSchema>;

export const LEASE_KEY = "service";

const folderOf = (host: Host): string => join(host.project.home, "service");
const fileOf = (host: Host): string => join(folderOf(host), "state.json");

export const serviceLeases = (host: Host): Leases => openLeases(join(folderOf(host), "leases"), { clock: host.clock });

/** The pid of the service that acts, if one does. */
export async function servicePid(host: Host): Promise<number | undefined> {
  const holder = await serviceLeases(host).inspect(LEASE_KEY);
  return holder?.state === "live" ? holder.owner.pid : undefined;
}

/** It names the death of one runner. */
export const deathKey = ({ directory }: Project, { id, epoch }: UnstoppedRun): string =>
  `${basename(directory)}/${id}@${epoch}`;

/** The runs of all projects whose runners are dead. */
export async function deaths({ project, clock }: Host): Promise<{ project: Project; id: string; key: string }[]> {
  const found = allProjects(project.home).map(async (project) => {
    const dead = (await unstoppedRuns({ project, clock })).filter(({ hasRunner }) => !hasRunner);
    return dead.map((run) => ({ project, id: run.id, key: deathKey(project, run) }));
  });
  return (await Promise.all(found)).flat();
}

/** `undefined` if the service has never been installed or run. */
export function readState(host: Host): ServiceState | undefined {
  return stateSchema.safeParse(tryParseJson(ifPresent(() => readFileSync(fileOf(host), "utf8")) ?? "")).data;
}

export async function writeState(host: Host, state: ServiceState): Promise<void> {
  await makeDirectory(folderOf(host));
  await writeDurably(fileOf(host), `${JSON.stringify(state)}\n`);
}

/** From now on deaths are the service's to mend, and those until now are not. */
export async function beginState(host: Host): Promise<ServiceState> {
  const why = "It was interrupted before the service was installed.";
  const leftAlone = Object.fromEntries((await deaths(host)).map(({ key }) => [key, why]));
  const state = { since: host.clock.now(), leftAlone };
  await writeState(host, state);
  return state;
}

export const forgetState = (host: Host): Promise<void> => systemDisk.remove(fileOf(host));
