// What a workflow wants of a person, and how a person's command reaches the node or the child run that it is for.
import {
  type Approval,
  type ChildRequests,
  type Command,
  type Decision,
  decideApproval,
  PROGRAM,
  pendingApprovals,
  type RunState,
} from "@dogged/core";
import { advice, quote } from "../file/problem.js";
import { type DagData, type DagEvent, isSettled, type NodeRecord, own, parentOf } from "./state.js";

/** `node` is what `send` takes: the node's id, with `/` and the question's own id if its child asks several. */
export interface NodeQuestion {
  readonly id: string;
  readonly node: string;
  readonly body: string;
}

type State = Readonly<RunState<DagData>>;

/** As much as a goal takes. */
const LONGEST_MESSAGE = 8000;

/** Whether the node has a child run that stands still, and that will be driven again. */
export function hasIdleChild({ status, details }: NodeRecord): boolean {
  return details?.child !== undefined && status !== "running" && !isSettled(status);
}

/** Whether its child run has stopped for a person, who has not answered yet. */
export function awaitsAnswer({ status, details }: NodeRecord): boolean {
  return details?.requests !== undefined && (status === "blocked" || status === "awaiting-approval");
}

function childRequests({ nodes }: DagData, chosen: (record: NodeRecord) => boolean): [string, ChildRequests][] {
  const found: [string, ChildRequests][] = [];
  for (const id in nodes) {
    const record = nodes[id];
    if (record?.details?.requests && chosen(record)) found.push([id, record.details.requests as ChildRequests]);
  }
  return found;
}

/** A child's approvals that no command has answered yet, by names such as `deploy/approval-1`. */
function childApprovals(data: DagData): Approval[] {
  return childRequests(data, hasIdleChild).flatMap(([id, { approvals }]) => {
    const record = data.nodes[id];
    const answered = record && !awaitsAnswer(record) ? record.commands : undefined;
    const open = approvals.filter(
      ({ node, tree }) => !answered?.some((told) => told.node === node && told.tree === tree),
    );
    return open.map((approval) => ({ ...approval, node: `${id}/${approval.node}` }));
  });
}

/** The pending approvals of the workflow's nodes, and of the scripts that they run. */
export function approvalsIn(data: DagData): Approval[] {
  return [...pendingApprovals(data.approvals), ...childApprovals(data)];
}

/** The open questions of the goals and scripts that its nodes run. */
export function questionsIn(data: DagData): NodeQuestion[] {
  return childRequests(data, awaitsAnswer).flatMap(([id, { questions }]) =>
    questions.map((question) => {
      const node = questions.length > 1 ? `${id}/${question.id}` : id;
      return { id: node, node, body: question.body };
    }),
  );
}

const refusal = (code: string, message: string, hint: string): Decision<never> => ({
  refused: { code, message, hint },
});

function unknownNode({ id, data }: State, node: string): Decision<never> {
  const message = `Run ${id} has no node ${quote(node)}.${advice(node, Object.keys(data.nodes))}`;
  return refusal("unknown-node", message, `${PROGRAM} status ${id}`);
}

function passOn(node: string, command: Command): Decision<DagEvent> {
  return { events: [{ type: "node.answered", node, command }], wake: true };
}

/** `node` may be left out while only one child waits. */
function decideSend(state: State, { node: given, text }: Command): Decision<DagEvent> | undefined {
  const { id, data } = state;
  const waiting = childRequests(data, awaitsAnswer).map(([node]) => node);
  if (given === undefined && waiting.length === 0) return undefined;
  if (given === undefined && waiting.length > 1) {
    const hint = `${PROGRAM} send ${id} "…" --node ${waiting[0]}`;
    return refusal("ambiguous-node", `Several nodes wait for an answer: ${waiting.join(", ")}.`, hint);
  }
  if (typeof text !== "string" || text.trim() === "" || text.length > LONGEST_MESSAGE) {
    const hint = "Put anything longer in a file, and send its path.";
    return refusal("invalid-input", "A message must be text of 1 to 8,000 characters.", hint);
  }
  const address = String(given ?? waiting[0]);
  const record = own(data.nodes, address);
  if (record && hasIdleChild(record)) return passOn(address, { type: "send", text });
  if (record) {
    const message = `The node ${address} is ${record.status}, and has no goal or script that waits for a message.`;
    return refusal("node-not-waiting", message, `${PROGRAM} status ${id}`);
  }
  for (const [node, { questions }] of childRequests(data, hasIdleChild)) {
    const question = questions.find((asked) => `${node}/${asked.id}` === address);
    if (question) return passOn(node, { type: "send", text, node: question.id });
  }
  return unknownNode(state, address);
}

/** `approve` and `reject`. The id of a node whose script awaits one approval stands for that approval. */
function decideApprovals({ id: runId, data }: State, command: Command, now: number): Decision<DagEvent> | undefined {
  const ofChildren = childApprovals(data);
  const [inside, another] = ofChildren.filter(({ node }) => parentOf(node) === command.node);
  const named = inside && !another ? { ...command, node: inside.node } : command;
  const decision = decideApproval([...data.approvals, ...ofChildren], named, { runId, now });
  const decided = decision && "events" in decision ? decision.events[0]?.node : undefined;
  const approval = ofChildren.find(({ node }) => node === decided);
  if (!approval) return decision;
  const node = parentOf(approval.node);
  return passOn(node, { ...command, node: approval.node.slice(node.length + 1), tree: approval.tree });
}

function decideCancel(state: State, node: string): Decision<DagEvent> {
  const status = own(state.data.nodes, node)?.status;
  if (!status) return unknownNode(state, node);
  if (status === "cancelled") return { events: [] };
  const hint = `${PROGRAM} status ${state.id}`;
  if (isSettled(status)) return refusal("node-ended", `The node ${node} is over (${status}).`, hint);
  return { events: [{ type: "node.cancelled", node }], wake: status === "awaiting-approval" || status === "blocked" };
}

export function decideCommand(state: State, command: Command, now: number): Decision<DagEvent> | undefined {
  if (command.type === "cancel-node") return decideCancel(state, String(command.node));
  return command.type === "send" ? decideSend(state, command) : decideApprovals(state, command, now);
}
