import { existsSync } from "node:fs";
import { combined, type KindOverrides, type Plugin, PROGRAM, type RunKind, readSnapshots } from "@dogged/core";
import { DoggedError } from "@dogged/errors";
import { openSnapshots, type TreePair } from "@dogged/workspace";
import { marksStep } from "./list/marks-step.js";
import { writePlanStep } from "./list/planner.js";
import { backlogOperations } from "./operations.js";
import { prepare } from "./prepare.js";
import { type BacklogInput, inputSchema } from "./request.js";
import { resume } from "./resume.js";
import { decideCommand } from "./run/commands.js";
import { drive } from "./run/drive.js";
import { initial, observe, reduce } from "./run/fold.js";
import { recheckStep } from "./run/recheck.js";
import { type BacklogData, type BacklogEvent, entriesOf, eventSchema, findEntry, taskOfStep } from "./run/state.js";
import { describe, overview, view } from "./run/view.js";
import { work } from "./run/work.js";
import { holdStep, independentStep, releaseStep, tipStep } from "./task/steps.js";

export type { TaskSource } from "./list/source.js";
export type { BacklogPreview, PreviewedTask } from "./preview.js";
export type { BacklogRequest } from "./request.js";
export type { TaskView } from "./run/view.js";

const backlogKind: RunKind<BacklogInput, BacklogData, BacklogEvent> = {
  name: "backlog",
  input: inputSchema,
  event: eventSchema,
  stateVersion: 1,
  ...{ prepare, initial, reduce, observe, drive, resume, view, overview, describe, work },
  command: decideCommand,
  // A task's goal has them too, but not while it is held to its own checks alone.
  checkSets: ({ data: { terms, entries } }) => [
    {
      checks: [...(terms.checks ?? []), ...entries.flatMap(({ task }) => task.checks)],
      hiddenChecks: terms.hiddenChecks,
    },
  ],
  partOf: (step) => taskOfStep(step) ?? step.split("~", 1)[0] ?? step,
  failedPart: (event) =>
    event.type === "task.parked"
      ? { part: event.task, category: event.stop.reason, message: event.stop.message }
      : undefined,
};

/** A backlog's changes are its commits, or, of a task that has not landed, what its worktree holds. */
const overrides: KindOverrides = {
  kind: "backlog",
  async changes(runtime, id, task): Promise<TreePair | undefined> {
    const data = (await runtime.state(id)).data as BacklogData;
    const snapshots = await readSnapshots(runtime.host, id);
    const entry = task === undefined ? undefined : findEntry(data, task);
    if (task !== undefined && !entry)
      throw new DoggedError("unknown-step", `The backlog has no task ${JSON.stringify(task)}.`, {
        hint: `${PROGRAM} status ${id}`,
      });
    if (entry?.place && existsSync(entry.place.directory)) {
      const { directory: root, tree: before } = entry.place;
      return { before, after: (await openSnapshots({ ...snapshots, root }).take()).tree };
    }
    const landed = entriesOf(data, data.landed).filter(({ commit }) => !entry || commit === entry.commit);
    return combined(
      snapshots,
      landed.flatMap(({ landing }) => landing?.change ?? []),
    );
  },
  async rewind(_runtime, id): Promise<never> {
    throw new DoggedError(
      "unsupported-command",
      "A backlog changes none of your files, so there is nothing to rewind.",
      {
        hint: `Its work is on a branch: ${PROGRAM} status ${id}`,
      },
    );
  },
};

/** Brings the run kind `backlog`, whose request is a `BacklogRequest`. Its tasks need the run kind `goal`. */
export const backlogPlugin: Plugin & { readonly operations: typeof backlogOperations } = {
  name: "backlog",
  runKinds: [backlogKind],
  stepTypes: [marksStep, writePlanStep, recheckStep, tipStep, independentStep, holdStep, releaseStep],
  operations: backlogOperations,
  overrides: [overrides],
};
