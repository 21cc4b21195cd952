import { type Command, type Decision, PROGRAM, type RunKind, type RunState } from "@dogged/core";
import { assertChildless } from "../rerun/recovery-lease.js";
import { decideApprovals, decideSend, unknownNode } from "./answers.js";
import { drive } from "./drive.js";
import { initialData, observe, reduce } from "./fold.js";
import { failedPart, overview } from "./overview.js";
import { prepare } from "./prepare.js";
import { resume } from "./resume.js";
import {
  type DagData,
  type DagEvent,
  type DagInput,
  dagEventSchema,
  dagInputSchema,
  isSettled,
  nodeOfStep,
  own,
} from "./state.js";
import { describe, viewOf } from "./view.js";

function cancelNode(state: Readonly<RunState<DagData>>, command: Command): Decision<DagEvent> {
  const { id, data } = state;
  const node = String(command.node);
  const status = own(data.nodes, node)?.status;
  const hint = `${PROGRAM} status ${id}`;
  if (!status) return unknownNode(state, node);
  if (status === "cancelled") return { events: [] };
  if (isSettled(status))
    return { refused: { code: "node-ended", message: `The node ${node} is over (${status}).`, hint } };
  return { events: [{ type: "node.cancelled", node }], wake: status === "awaiting-approval" || status === "blocked" };
}

export const dagKind: RunKind<DagInput, DagData, DagEvent> = {
  name: "dag",
  input: dagInputSchema,
  event: dagEventSchema,
  stateVersion: 2,
  prepare,
  initial: initialData,
  reduce,
  observe,
  drive,
  view: viewOf,
  overview,
  failedPart,
  describe,
  partOf: nodeOfStep,
  command(state, command, now): Decision<DagEvent> | undefined {
    if (command.type === "cancel-node") return cancelNode(state, command);
    return command.type === "send" ? decideSend(state, command) : decideApprovals(state, command, now);
  },
  async resume(state, request, host, input): Promise<readonly DagEvent[]> {
    await assertChildless(host, state);
    return resume(state, request, host, input);
  },
};
