import { type RunKind, workOfWorkflow } from "@dogged/core";
import { decideCommand } from "./answers.js";
import { checkSetsOf } from "./check-sets.js";
import { drive } from "./drive.js";
import { initialData, observe, reduce } from "./fold.js";
import { overview } from "./overview.js";
import { prepare } from "./prepare.js";
import { resume } from "./resume.js";
import { type DagData, type DagEvent, type DagInput, dagEventSchema, dagInputSchema, nodeOfStep } from "./state.js";
import { verifiedIn } from "./surroundings.js";
import { describe, viewOf } from "./view.js";

export const dagKind: RunKind<DagInput, DagData, DagEvent> = {
  name: "dag",
  input: dagInputSchema,
  event: dagEventSchema,
  stateVersion: 3,
  prepare,
  initial: initialData,
  reduce,
  observe,
  drive,
  view: viewOf,
  overview,
  verified: verifiedIn,
  work: (_state, { name, args, agent }) => workOfWorkflow(name, args, agent),
  checkSets: (_state, input) => checkSetsOf(input),
  failedPart: (event) =>
    event.type === "node.stopped" && event.status === "failed"
      ? { part: event.node, category: event.reason, message: event.message }
      : undefined,
  describe,
  partOf: nodeOfStep,
  command: decideCommand,
  resume,
};
