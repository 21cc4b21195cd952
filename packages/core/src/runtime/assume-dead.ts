import { statSync } from "node:fs";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { declareDead, hasLivingFamily, hostNameOf, type ProcessIdentity, systemClock } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import { readRun } from "../run/checkpoint.js";
import { isOutOfSight } from "../run/out-of-sight.js";
import { leasesOf, runFamily, runKey } from "../run/run-lease.js";
import { presenceDirectory, runPaths } from "../store/paths.js";
import { callsOutOfSight } from "./open-calls.js";
import { NOTE_EVERY_MS } from "./while-driven.js";
import { workspaceHolderFor } from "./workspace-lease.js";

/** Whether the run's runner, wherever it is, notes its time while we watch. */
async function isNoting(host: Host, id: string): Promise<boolean> {
  const notedAt = (): number | undefined =>
    statSync(runPaths(host.project, id).time, { throwIfNoEntry: false })?.mtimeMs;
  const before = notedAt();
  await systemClock.sleep(2.5 * NOTE_EVERY_MS);
  return notedAt() !== before;
}

/** Takes a person's word that the run's processes which are out of sight have ended, and gives those. */
export async function assumeDead(host: Host, id: string): Promise<ProcessIdentity[]> {
  const { state } = await readRun(host, id);
  const runner = await leasesOf(host).inspect(runKey(id));
  if (runner?.state === "live" && isOutOfSight(runner.owner) && (await isNoting(host, id))) {
    const where = JSON.stringify(hostNameOf(runner.owner));
    throw new DoggedError("run-busy", `Run ${id} is not dead: its runner on ${where} is at work right now.`, {
      hint: `Follow it with \`${PROGRAM} wait ${id}\`, or stop it with \`${PROGRAM} pause ${id}\`.`,
    });
  }
  const holders = [await workspaceHolderFor(host, state.workspace, id)];
  for (const member of await runFamily(host, id)) holders.push(await leasesOf(host).inspect(runKey(member)));
  const owners = holders.flatMap((holder) => holder?.owner ?? []).filter(isOutOfSight);
  const { keepers, watchers } = await callsOutOfSight(host, id);
  const survived = keepers.find(hasLivingFamily);
  if (survived) {
    const where = JSON.stringify(hostNameOf(survived));
    throw new DoggedError("run-busy", `Run ${id} is not dead: a process that it started on ${where} is still alive.`, {
      hint: "Wait for it to end, or stop that container. The run can then be resumed.",
    });
  }
  const all = new Map([...owners, ...keepers, ...watchers].map((process) => [JSON.stringify(process), process]));
  for (const process of all.values()) await declareDead(presenceDirectory(host.project.home), process);
  return [...all.values()];
}
