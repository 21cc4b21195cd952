import { defineOperation, isActive, orDamage, runIdSchema, steeredText, steeringShape } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { hostNameOf } from "@dogged/system";
import { z } from "zod";
import type { SessionContext } from "../call.js";
import { assertNotStep } from "../operation.js";

const group = "Steer a run";
const input = z.strictObject(steeringShape);
const callers = ["person", "step", "chat", "page"] as const;

export const pause = defineOperation({
  name: "pause",
  description: "End the running steps and free the workspace. The run can be resumed.",
  ...{ input, runField: "id", callers, command: { group, rank: 4, examples: ["pause last"] } },
  run: ({ id, requestId }, { steer }) => steer(id, { type: "pause" }, requestId),
  // A run may end by itself just as it is paused.
  render: ({ id, status }) =>
    `${id} is ${status}.${status === "paused" ? ` Carry on with \`${PROGRAM} resume ${id}\`.` : ""}`,
});

export const cancel = defineOperation({
  name: "cancel",
  description: "End a run for good, leaving the files as they are.",
  ...{ input, runField: "id", callers, command: { group, rank: 5, examples: ["cancel last"] } },
  run: ({ id, requestId }, { steer }) => steer(id, { type: "cancel" }, requestId),
  render: ({ id }) => `${id} is cancelled.`,
});

export const supersede = defineOperation({
  name: "supersede",
  description: "Close a run that you give up on. It can still be rerun, but never resumed.",
  ...{ input, runField: "id", callers: ["person", "step"], command: { group, examples: ["supersede fix-1"] } },
  async run({ id, requestId }, { runtime, steer }) {
    const { status } = await runtime.status(id);
    if (!isActive(status)) return steer(id, { type: "supersede" }, requestId);
    throw new DoggedError("run-busy", `Run ${id} is still ${status}.`, {
      hint: `Stop it first with \`${PROGRAM} pause ${id}\`, or end it with \`${PROGRAM} cancel ${id}\`.`,
    });
  },
  render: ({ id }) => `${id} is superseded.`,
});

export const assumeDead = defineOperation({
  name: "assumeDead",
  description: "Say that the machine or container in which a run last worked is gone, where that cannot be proved.",
  input: z.strictObject({ id: runIdSchema }),
  runField: "id",
  callers: ["person"],
  command: { group, examples: ["assume-dead last"] },
  async run({ id }, { runtime }): Promise<{ id: string; processes: { host: string; pid: number }[] }> {
    const assumed = await runtime.assumeDead(id);
    return { id, processes: assumed.map((process) => ({ host: hostNameOf(process), pid: process.pid })) };
  },
  render({ id, processes }): string {
    if (processes.length === 0) return `No process of ${id} is out of sight, so nothing has changed.`;
    const named = processes.map(({ host, pid }) => `process ${pid} on ${host}`).join(", ");
    return `Now taken for dead: ${named}. Run the command that was refused again.`;
  },
});

export const send = defineOperation({
  name: "send",
  description: "Answer a run's question, or leave a message for its next turn. It interrupts nothing.",
  input: input.extend({
    text: z.string(),
    node: z.string().min(1).optional().describe("The node whose question it answers, if several ask"),
    task: z.string().min(1).optional().describe("The task of a backlog that it is for"),
  }),
  runField: "id",
  callers,
  fields: { node: { flag: "--node <node>" }, task: { flag: "--task <task>", conflicts: "node" } },
  command: { group, rank: 1, args: ["id", "text"], examples: ['send last "Use the staging database"'] },
  async run({ id, text, task, node = task, requestId }, context: SessionContext) {
    const { runtime } = context;
    const { takesMessagesFromSteps } = runtime.host.registry.runKind((await runtime.state(id)).kind);
    if (!takesMessagesFromSteps || node !== undefined) assertNotStep(context, id, "send");
    return context.steer(id, { type: "send", text, node }, requestId);
  },
  render: ({ id, status }) =>
    `Sent. ${id} is ${status}${isActive(status) ? ", and gets it with its next turn" : `; \`${PROGRAM} status ${id}\` says what comes next`}.`,
});

const decision = {
  input: input.extend({
    node: z.string().min(1).optional().describe("Needed if several nodes await approval"),
    comment: z.string().optional().describe("Kept with the decision, and the node's output"),
    tree: z.string().optional().describe("The snapshot that was shown; refused if the request is now for another"),
  }),
  runField: "id",
  callers: ["person", "chat", "page"],
  fields: { comment: { flag: "-m, --comment <text>" }, tree: { flag: "--tree <id>" } },
} as const;

export const approve = defineOperation({
  name: "approve",
  description: "Give the approval that a run waits for.",
  toolNote: "Only if the user says so.",
  ...decision,
  command: { group, rank: 2, args: ["id", "node"], examples: ["approve last"] },
  run: ({ id, requestId, ...given }, { steer }) => steer(id, { type: "approve", ...given }, requestId),
  render: (view) => steeredText("Approved", view),
});

export const reject = defineOperation({
  name: "reject",
  description: "Refuse the approval that a run waits for. The node that asked fails.",
  ...decision,
  command: { group, rank: 3, args: ["id", "node"], examples: ["reject last"] },
  run: ({ id, requestId, ...given }, { steer }) => steer(id, { type: "reject", ...given }, requestId),
  render: (view) => steeredText("Rejected", view),
});

export const clear = defineOperation({
  name: "clear",
  description: "End a run and remove its record for good. The workspace's files stay as they are.",
  input: z.strictObject({ id: runIdSchema }),
  runField: "id",
  command: { group, examples: ["clear fix-1"] },
  async run({ id }, { runtime }): Promise<{ id: string; cleared: true }> {
    // A run that cannot be read can still be removed.
    const { value: view } = await orDamage(runtime.status(id));
    await runtime.remove(id);
    if (view?.worktree) runtime.host.warn(`Its worktree was not applied, so it stays: ${view.worktree}`);
    return { id, cleared: true };
  },
  render: ({ id }) => `${id} is removed.`,
});
