import { type Command, type Decision, decideApproval, type RunKind, type RunState } from "@dogged/core";
import { advice, quote } from "../file/problem.js";
import { assertChildless } from "../rerun/recovery-lease.js";
import { drive } from "./drive.js";
import { initialData, observe, reduce } from "./fold.js";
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

function cancelNode({ id, data }: Readonly<RunState<DagData>>, command: Command): Decision<DagEvent> {
  const node = String(command.node);
  const status = own(data.nodes, node)?.status;
  const hint = `dogged status ${id}`;
  if (!status) {
    const message = `Run ${id} has no node ${quote(node)}.${advice(node, Object.keys(data.nodes))}`;
    return { refused: { code: "unknown-node", message, hint } };
  }
  if (status === "cancelled") return { events: [] };
  if (isSettled(status))
    return { refused: { code: "node-ended", message: `The node ${node} is over (${status}).`, hint } };
  return { events: [{ type: "node.cancelled", node }], wake: status === "awaiting-approval" };
}

export const dagKind: RunKind<DagInput, DagData, DagEvent> = {
  name: "dag",
  input: dagInputSchema,
  event: dagEventSchema,
  stateVersion: 1,
  prepare,
  initial: initialData,
  reduce,
  observe,
  drive,
  view: viewOf,
  describe,
  partOf: nodeOfStep,
  command(state, command, now): Decision<DagEvent> | undefined {
    if (command.type === "cancel-node") return cancelNode(state, command);
    return decideApproval(state.data.approvals, command, { runId: state.id, now });
  },
  async resume(state, request, host, input): Promise<readonly DagEvent[]> {
    await assertChildless(host, state);
    return resume(state, request, host, input);
  },
};
