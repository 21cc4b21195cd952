import { freshAttempt, type Host, listed, type ResumeRequest, type RunState, snapshotStep } from "@dogged/core";
import { DoggedError, isDoggedError, PROGRAM } from "@dogged/errors";
import { readSource } from "../file/source.js";
import { hashOf } from "../graph.js";
import { assertChildless } from "../rerun/rerun-lease.js";
import { hasIdleChild } from "./answers.js";
import type { DagRun } from "./engine.js";
import { toReopen } from "./fold.js";
import type { DagData, DagEvent, DagInput } from "./state.js";

/** What a goal inside the run may be told. */
const GOAL_AMENDMENTS = ["checks", "allowEdit"];

async function hasChanged({ file, hash }: DagInput, host: Host): Promise<boolean> {
  try {
    return hashOf((await readSource(file, host.project.root)).text) !== hash;
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return true;
  }
}

export async function resume(
  state: Readonly<RunState<DagData>>,
  { amendments = {} }: ResumeRequest,
  host: Host,
  input: DagInput,
): Promise<DagEvent[]> {
  await assertChildless(host, state);
  const { id, outcome, data } = state;
  const events: DagEvent[] = [];
  const asked = Object.keys(amendments);
  if (asked.length > 0) {
    const nodes = Object.entries(data.nodes).flatMap(([node, record]) => (hasIdleChild(record) ? [node] : []));
    if (nodes.length === 0 || asked.some((name) => !GOAL_AMENDMENTS.includes(name))) {
      const message = `A DAG is resumed as it was frozen, so ${asked.join(" and ")} cannot change.`;
      throw new DoggedError("invalid-input", message, { hint: `Edit the workflow, then: ${PROGRAM} rerun ${id}` });
    }
    events.push({ type: "nodes.amended", nodes, amendments });
  }
  if (await hasChanged(input, host)) {
    host.warn(`${input.file} has changed, and a resume runs it as it was. To use the edit: ${PROGRAM} rerun ${id}`);
  }
  const nodes = outcome?.status === "failed" ? toReopen(data, [""], "resume") : [];
  return nodes.length > 0 ? [...events, { type: "nodes.reopened", nodes }] : events;
}

/** Names the files that have changed under the results that a resume is about to reuse. */
export async function warnOfDrift(run: DagRun): Promise<void> {
  const { id, data } = run.state;
  const { changes } = await run.step(freshAttempt(run, "~drift"), snapshotStep, { since: data.trees.last });
  const records = Object.values(data.nodes);
  const reused = records.filter(({ status }) => status === "succeeded");
  // A writer that was cut off has changes that are not on record yet, so then only finished work is looked at.
  const cutOff = records.some(({ holds, endedAt }) => holds && holds !== "read" && endedAt === undefined);
  const outputs = new Set(reused.flatMap(({ changed = [] }) => changed));
  const paths = changes.map(({ path }) => path).filter((path) => !cutOff || outputs.has(path));
  if (paths.length === 0 || reused.length === 0) return;
  const advice = `Finished nodes are reused all the same; \`${PROGRAM} rerun ${id}\` runs the stale ones again.`;
  run.host.warn(`Changed since the last node finished: ${listed(paths)}. ${advice}`);
}
