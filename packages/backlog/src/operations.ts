import {
  CHECK_FIELDS,
  checkoutAt,
  defineOperation,
  GOAL_AGENT_FIELDS,
  type Host,
  isFinal,
  type NewRunSpec,
  type OperationContext,
  type RunView,
  steeredText,
  steeringShape,
} from "@dogged/core";
import { branchTip, commitAt, isAncestor } from "@dogged/workspace";
import { z } from "zod";
import { doneEarlier } from "./list/history.js";
import { nameOf, readList, sourceOf } from "./list/source.js";
import { baseOf } from "./prepare.js";
import { previewBacklog } from "./preview.js";
import { type BacklogRequest, requestSchema, type Source, termsSchema } from "./request.js";
import { type BacklogData, type Entry, findEntry } from "./run/state.js";

/** Whether a run that has succeeded has left nothing to do: its branch still has its work, and that of every open task. */
async function isUpToDate(data: BacklogData, request: BacklogRequest, source: Source, host: Host): Promise<boolean> {
  const checkout = checkoutAt(host);
  const start = data.perTask ? data.tip : await branchTip(checkout, data.branch);
  if (!start || !(await isAncestor(checkout, data.tip, start))) return false;
  if (source.type === "plan") return true;
  const baseCommit = await commitAt(checkout, baseOf(request, host) ?? "HEAD");
  if (!baseCommit) return false;
  const { tasks } = await readList(source, host);
  const isLeftOut = (entry: Entry | undefined): boolean => entry?.status === "skipped" && entry.task.state === "open";
  const open = tasks.filter(({ id, state }) => state === "open" && !isLeftOut(findEntry(data, id)));
  const done = await doneEarlier(host, source, open, { name: data.branch, start, baseCommit }, data.perTask);
  return done.length === open.length;
}

/** The earlier run of the same list and branch that the same command carries on, if there is one. */
async function earlierRun(
  request: BacklogRequest,
  source: Source,
  context: OperationContext,
): Promise<NewRunSpec["resumes"]> {
  const { runtime } = context;
  const isSame = ({ kind, list, branch, imported }: RunView): boolean =>
    kind === "backlog" && !imported && list === nameOf(source) && (request.branch ?? branch) === branch;
  const view = (await runtime.list()).runs.find(isSame);
  if (!view) return undefined;
  const { data, worked } = await runtime.state(view.id);
  const backlog = data as BacklogData;
  if (backlog.perTask !== (request.prPerTask ?? false) || (isFinal(view.status) && view.status !== "succeeded"))
    return undefined;
  if (worked && !(await isUpToDate(backlog, request, source, runtime.host))) return undefined;
  context.progress(`${view.id} has ${worked ? "done" : "begun"} this list, so it is taken up again`);
  return { id: view.id, amendments: worked ? {} : { ...termsSchema.parse(request), parallel: request.parallel } };
}

const backlog = defineOperation({
  name: "backlog",
  description: "Turn a task list into a branch of verified commits. Each task becomes a goal, and then one commit.",
  toolNote: "The workers cannot see this chat, so the list must hold all that they need to know.",
  input: requestSchema,
  amendable: ["checks", "allowEdit", "agent", "model", "agentCmd", "parallel"],
  fields: {
    ...{ ...CHECK_FIELDS, ...GOAL_AGENT_FIELDS },
    tag: { flag: "--tag <name>", group: "Where the tasks come from" },
    issues: { flag: "--issues <label>", group: "Where the tasks come from" },
    plan: { flag: "--plan <objective>", group: "Where the tasks come from" },
    source: { flag: "--source <name>", group: "Where the tasks come from" },
    branch: { flag: "--branch <name>", group: "Delivery" },
    base: { flag: "--base <ref>", group: "Delivery" },
    prPerTask: { group: "Delivery" },
  },
  preview: {
    flag: "dryRun",
    description: "Show the tasks as they are understood, and run nothing",
    operation: previewBacklog.name,
  },
  command: {
    group: "Start here",
    rank: 4,
    args: ["file"],
    mostUsed: ["checks", "agent", "dryRun", "parallel", "pr", "sandbox", "limits.maxCost", "detach"],
    examples: [
      'backlog tasks.md --check "npm test"',
      "backlog tasks.md --parallel 3 --max-cost 20 --pr --detach",
      "backlog --issues ready --pr-per-task",
      'backlog --plan "Add CSV export"',
    ],
  },
  async start(request, context): Promise<NewRunSpec> {
    const source = sourceOf(request, context.cwd, context.runtime.host);
    return {
      kind: "backlog",
      request: { ...request, ...(source.type === "file" && { file: source.file }) },
      options: request.prPerTask ? { pr: true } : {},
      resumes: await earlierRun(request, source, context),
    };
  },
});

const ofTask = {
  input: z.strictObject({ ...steeringShape, task: z.string().min(1).describe("The task's id") }),
  runField: "id",
  callers: ["person", "chat", "page"],
} as const;

const retry = defineOperation({
  name: "retry",
  description: "Start a backlog's parked or skipped task anew, from the branch as it stands.",
  ...ofTask,
  command: { group: "Steer a run", args: ["id", "task"], examples: ["retry last T3"] },
  run: ({ id, task, requestId }, { steer }) => steer(id, { type: "retry", node: task }, requestId),
  render: (view, { task }) => steeredText(`${task} starts anew`, view),
});

const skip = defineOperation({
  name: "skip",
  description: "Leave out a backlog's task. Those that need it go ahead.",
  ...ofTask,
  command: { group: "Steer a run", args: ["id", "task"], examples: ["skip last T3"] },
  run: ({ id, task, requestId }, { steer }) => steer(id, { type: "skip", node: task }, requestId),
  render: (view, { task }) => steeredText(`${task} is skipped`, view),
});

export const backlogOperations = [backlog, previewBacklog, retry, skip] as const;
