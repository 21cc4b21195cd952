import {
  type Approval,
  counted,
  type Finding,
  firstLine,
  listed,
  PROGRAM,
  pendingApprovals,
  type RunOverview,
  type RunPart,
  type RunState,
  shellWord,
  shortCommit,
  totalTokens,
} from "@dogged/core";
import { nameOf } from "../list/source.js";
import { unmetNeeds } from "./schedule.js";
import type { BacklogData, BacklogEvent, Entry } from "./state.js";

type State = Readonly<RunState<BacklogData>>;

/** A task in `status --json`. */
export interface TaskView extends RunPart {
  readonly status: "pending" | "running" | "done" | "blocked" | "skipped";
  readonly needs: readonly string[];
  readonly tokens: number;
  /** With `prPerTask`, its own branch. */
  readonly branch?: string | undefined;
  readonly reason?: string | undefined;
  readonly question?: string | undefined;
  /** Where its unfinished work is. */
  readonly worktree?: string | undefined;
}

function noteOn(data: BacklogData, entry: Entry): string | undefined {
  if (entry.status === "held") return "Its tests fail so far. It lands with the task that makes them pass.";
  const waitsFor = entry.status === "pending" ? unmetNeeds(data, entry).map(({ task }) => task.id) : [];
  return (
    entry.stop?.message ?? entry.note ?? (waitsFor.length > 0 ? `It waits for ${listed(waitsFor, 5)}.` : undefined)
  );
}

/** A task that a pause has cut off, or that is held, is pending. */
function taskViews({ data, outcome }: State): TaskView[] {
  return data.entries.map((entry) => {
    const { task, status, commit, usage, concerns, stop, landing, place } = entry;
    const isPending = status === "held" || (status === "running" && outcome !== undefined);
    return {
      ...{ id: task.id, title: task.title, status: isPending ? "pending" : status, needs: task.needs, commit },
      ...{
        cost: usage.cost,
        estimated: usage.estimated,
        tokens: totalTokens(usage),
        concerns,
        message: noteOn(data, entry),
      },
      ...{ reason: stop?.reason, question: stop?.question, worktree: place?.directory },
      branch: data.perTask ? landing?.branch : undefined,
    };
  });
}

export function concernsOfTasks({ entries, rechecked, tip }: BacklogData): Finding[] {
  const ofTasks = entries.flatMap(({ task, concerns, status }) =>
    status === "done" ? concerns.map((concern) => ({ ...concern, message: `${task.id}: ${concern.message}` })) : [],
  );
  return [...ofTasks, ...(rechecked?.commit === tip ? rechecked.concerns : [])];
}

export function view(state: State): Record<string, unknown> {
  const { data } = state;
  const { branch, tip: commit, perTask, entries } = data;
  const hasCommits = !perTask && entries.some((entry) => entry.commit !== undefined);
  return {
    ...{ list: nameOf(data.source), branch, parallel: data.parallel, checks: data.terms.checks ?? [] },
    ...{ tasks: taskViews(state), concerns: concernsOfTasks(data) },
    delivery: hasCommits ? { branch, commit, verified: true } : undefined,
  };
}

export function progressOf({ entries }: BacklogData): string {
  const count = (wanted: Entry["status"]): number => entries.filter(({ status }) => status === wanted).length;
  const [blocked, skipped] = [count("blocked"), count("skipped")];
  const parts = [
    `${count("done")} of ${counted(entries.length, "task")} done`,
    blocked > 0 && `${blocked} ${blocked === 1 ? "needs" : "need"} you`,
    skipped > 0 && `${skipped} skipped`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function approvalsOf({ approvals, entries }: BacklogData): Approval[] {
  const ofTasks = entries.flatMap(({ task, stop }) =>
    stop?.approval ? [{ ...stop.approval, node: task.id, status: "pending" } as const] : [],
  );
  return [...pendingApprovals(approvals), ...ofTasks];
}

/** What a person can do about a parked task. */
export function nextStepFor(run: string, { task, stop }: Entry): string {
  const id = shellWord(task.id);
  const others = `Or start it anew with \`${PROGRAM} retry ${run} ${id}\`, or leave it out with \`${PROGRAM} skip ${run} ${id}\`.`;
  return `${stop?.hint ?? `${PROGRAM} resume ${run}`}\n${others}`;
}

export function overview(state: State): Partial<RunOverview> {
  const { data } = state;
  const parts = taskViews(state);
  const counts: Record<string, number> = {};
  for (const { status } of parts) counts[status] = (counts[status] ?? 0) + 1;
  const branch = data.perTask
    ? `one for each task, named ${data.branch}-ID`
    : `${data.branch} at ${shortCommit(data.tip)}`;
  return {
    progress: parts.length > 0 ? progressOf(data) : "planning",
    counts,
    parts: parts.map(({ id, title, status, commit, cost, estimated, concerns, message }) => ({
      id,
      title,
      status,
      commit,
      cost,
      estimated,
      concerns,
      message,
    })),
    approvals: approvalsOf(data),
    questions: data.entries.flatMap(({ task, stop }) =>
      stop?.question === undefined ? [] : [{ node: task.id, body: stop.question }],
    ),
    actions: counts.blocked && !state.worked ? ["retry", "skip"] : [],
    facts: [
      {
        name: "branch",
        text: data.entries.some(({ commit }) => commit) ? branch : `${data.branch}, which has no task yet`,
        isResult: true,
      },
      { name: "checks", text: data.terms.checks?.join("\n") },
    ],
  };
}

export function describe(event: BacklogEvent): string | undefined {
  switch (event.type) {
    case "backlog.listed":
      return `the list has ${counted(event.order.length, "task")}, with changes to ${event.changed.length}`;
    case "task.started":
      if (event.start?.finishes) return `${event.task} must pass all its checks now, before the list goes on`;
      return `${event.task} ${event.start ? "started" : "goes on"}: ${firstLine(event.title, 300)}`;
    case "task.sent-back":
      return `${event.task} goes back to its agent: ${firstLine(event.why, 300)}`;
    case "task.held":
      return `${event.task} leaves tests failing, so it lands with the task that makes them pass`;
    case "task.landed":
      return `${[...event.with, event.task].join(" and ")} landed as ${shortCommit(event.landing.commit)} on ${event.landing.branch}`;
    case "task.parked":
      return `${event.task} is parked: ${firstLine(event.stop.message, 300)}`;
    case "task.retried":
      return `${event.task} starts anew`;
    case "task.skipped":
      return `${event.task} is skipped`;
    default:
      return undefined;
  }
}
