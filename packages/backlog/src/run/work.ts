// What a backlog says of its branches, for their pull requests.
import {
  addUsage,
  type CommittedPart,
  type Evidence,
  type MadeBranch,
  NO_USAGE,
  type RunState,
  type RunWork,
  shortCommit,
  subjectOf,
} from "@dogged/core";
import type { BacklogInput } from "../request.js";
import { lastingChecks } from "./recheck.js";
import { type BacklogData, type Entry, entriesOf } from "./state.js";
import { concernsOfTasks, progressOf } from "./view.js";

const closedBy = (entries: readonly Entry[]): number[] => entries.flatMap(({ task }) => task.closes ?? []);

function ofEachTask(data: BacklogData): MadeBranch[] {
  return entriesOf(data, [...new Set(data.landed)]).flatMap(({ task, landing, summary }) => {
    if (!landing) return [];
    const { branch: name, commit, onto, evidence } = landing;
    const group = data.entries.filter((entry) => entry.commit === commit);
    const reason = group.map(({ task }) => [task.title, task.text].filter(Boolean).join("\n\n")).join("\n\n");
    const usage = group.reduce((sum, entry) => addUsage(sum, entry.usage), NO_USAGE);
    const concerns = group.flatMap((entry) => entry.concerns);
    return [
      { name, commit, onto, title: task.title, reason, summary, closes: closedBy(group), evidence, concerns, usage },
    ];
  });
}

function ofAll({ data, usage }: Readonly<RunState<BacklogData>>, title: string): MadeBranch[] {
  const done = data.entries.filter(({ commit, status }) => status === "done" && commit !== undefined);
  const left = data.entries.filter(({ status }) => status !== "done");
  if (done.length === 0) return [];
  const all = (name: keyof Evidence): string[] => [
    ...new Set(done.flatMap(({ landing }) => landing?.evidence[name] ?? [])),
  ];
  const line = ({ task }: Entry, end: string): string => `- ${task.id}: ${subjectOf(task.title)} (${end})`;
  const summary = [
    `${progressOf(data)}. Each commit has passed its checks.`,
    done.map((entry) => line(entry, shortCommit(entry.commit ?? ""))).join("\n"),
    ...(left.length > 0
      ? [
          "These are not in it:",
          left.map((entry) => line(entry, entry.status === "skipped" ? "skipped" : "not done")).join("\n"),
        ]
      : []),
  ].join("\n\n");
  const evidence = {
    checks: [...new Set([...(data.terms.checks ?? []), ...all("checks")])],
    fixedTests: all("fixedTests"),
    newTests: all("newTests"),
  };
  return [
    {
      name: data.branch,
      commit: data.tip,
      title,
      summary,
      closes: closedBy(done),
      evidence,
      concerns: concernsOfTasks(data),
      usage,
    },
  ];
}

function partsOf({ entries, terms }: BacklogData): CommittedPart[] {
  const evidences = new Map(entries.flatMap(({ commit, landing }) => (landing ? [[commit, landing.evidence]] : [])));
  return entries.flatMap((entry) => {
    const { task, commit, status } = entry;
    const evidence = evidences.get(commit);
    if (status !== "done" || !commit || !evidence) return [];
    const checks = [...(terms.checks ?? []), ...lastingChecks(entry)];
    return [{ id: task.id, commit, evidence, checks, env: { DOGGED_TASK: task.id } }];
  });
}

export function work(state: Readonly<RunState<BacklogData>>, { title }: BacklogInput): RunWork {
  const { data } = state;
  const reason = `The tasks of the list "${title}" were done, each in a commit of its own.`;
  const branches = data.perTask ? ofEachTask(data) : ofAll(state, title);
  return { title, reason, goalTerms: data.terms, branches, parts: partsOf(data) };
}
