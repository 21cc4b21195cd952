import { isRunEvent } from "../contracts/events.js";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import type { RunEvidence } from "../contracts/work.js";
import { readEvents, readSnapshots } from "../run/read.js";
import { identityOf, staleIn, verifiedBy } from "../verify/verified.js";
import { collectEvidence } from "./commit-work.js";

/** The latest change in the run's own folder, other than an `apply`, which has checks of its own. */
async function lastChange(host: Host, { id, root }: RunState): Promise<{ tree: string; at: number } | undefined> {
  let last: { tree: string; at: number } | undefined;
  for await (const { event } of readEvents(host, id)) {
    if (!isRunEvent(event) || event.type !== "step.changed" || /^apply-\d+$/.test(event.step)) continue;
    if (event.root === root && event.before !== event.after) last = { tree: event.after, at: event.at };
  }
  return last;
}

/** It leaves out a check that has failed since it passed, and marks one that has not seen the run's last change. */
export async function evidenceOfRun(host: Host, run: { state: RunState; input: unknown }): Promise<RunEvidence> {
  const all = verifiedBy(host, run);
  const latest = new Map(all.map((work) => [identityOf(work), work]));
  const passed = all.filter((work) => !latest.get(identityOf(work))?.command?.failed);
  const evidence = collectEvidence(passed);
  const last = passed.length > 0 ? await lastChange(host, run.state) : undefined;
  if (!last || passed.every(({ at }) => at >= last.at)) return evidence;
  const stale = await staleIn(await readSnapshots(host, run.state.id), passed, last.tree);
  const before = new Set(stale.filter(({ at }) => at < last.at).map(identityOf));
  const current = collectEvidence(passed.filter((work) => !before.has(identityOf(work)))).checks;
  const outdated = evidence.checks.filter((check) => !current.includes(check));
  return outdated.length > 0 ? { ...evidence, outdated } : evidence;
}
