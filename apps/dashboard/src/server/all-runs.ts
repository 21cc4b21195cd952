import { setTimeout as sleep } from "node:timers/promises";
import type { ErrorData } from "@dogged/errors";
import { type Dogged, errorData, type RunsChange } from "@dogged/sdk";
import type { ListedProject, Projects } from "./projects.js";

/** A message of the stream `runs`. The added fields come only from a dashboard of all projects. */
export interface ListChange extends RunsChange {
  /** Every project. It comes first, and again whenever it differs. */
  readonly projects?: readonly ListedProject[] | undefined;
  /** The key of the project that this change is about. */
  readonly project?: string | undefined;
  /** Why that project's runs cannot be shown. */
  readonly error?: ErrorData | undefined;
}

/** `from` is the project whose secrets the change may hold. */
type Send = (change: ListChange, from?: Dogged) => Promise<void>;

const POLL_MS = 1000;
const NO_CHANGE = { changed: [], removed: [] };

async function sendRunsOf(projects: Projects, project: string, send: Send, signal: AbortSignal): Promise<void> {
  try {
    const dogged = await projects.open(project);
    for await (const change of dogged.watchRuns({}, { signal })) await send({ ...change, project }, dogged);
  } catch (error) {
    if (!signal.aborted) await send({ ...NO_CHANGE, project, error: errorData(error) });
  }
}

/** Sends the runs of every project, also of those that appear later, until `signal` fires and it rejects. */
export async function sendAllRuns(projects: Projects, send: Send, signal: AbortSignal): Promise<never> {
  const watched = new Map<string, AbortController>();
  const failed = new AbortController();
  const over = AbortSignal.any([signal, failed.signal]);
  for (let shown = ""; ; await sleep(POLL_MS, undefined, { signal: over })) {
    const listed = projects.list() ?? [];
    if (JSON.stringify(listed) === shown) continue;
    shown = JSON.stringify(listed);
    const places = new Map(listed.map(({ key, root }) => [`${key} ${root}`, key]));
    for (const [place, stopper] of watched) if (!places.has(place) && watched.delete(place)) stopper.abort();
    await send({ ...NO_CHANGE, projects: listed });
    for (const [place, key] of places) {
      if (watched.has(place)) continue;
      const stopper = new AbortController();
      watched.set(place, stopper);
      sendRunsOf(projects, key, send, AbortSignal.any([over, stopper.signal])).catch((error) => failed.abort(error));
    }
  }
}
