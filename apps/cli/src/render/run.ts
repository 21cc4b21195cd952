import { PROGRAM } from "@dogged/errors";
import {
  clip,
  concernLines,
  counted,
  dollars,
  type Fact,
  firstLines,
  formatDuration,
  listed,
  partsText,
  type RunHeadline,
  type RunView,
  type Style,
  sizeText,
  statusText,
  table,
} from "@dogged/sdk";
import { inert, paint, painted } from "../output.js";

type Row = readonly [name: string, value: string | false | undefined];

const rowsOf = (facts: readonly Fact[]): Row[] => facts.map(({ name, text }) => [name, text]);

function styleOf({ status, concerns }: RunHeadline): Style {
  if (status === "succeeded") return concerns.length > 0 ? "yellow" : "green";
  if (status === "running" || status === "waiting") return "cyan";
  return status === "failed" || status === "cancelled" || status === "superseded" ? "red" : "yellow";
}

function spent({ calls, tokens, usage, timeMs }: RunView): string {
  const reported = [tokens > 0 && counted(tokens, "token"), usage.cost && dollars(usage.cost, usage.estimated)].filter(
    Boolean,
  );
  const unseen = usage.partial ? ["some spending could not be seen"] : [];
  return [counted(calls, "agent call"), ...reported, formatDuration(timeMs), ...unseen].join(", ");
}

function renderFacts(facts: readonly Row[]): string[] {
  const given = facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
  const width = Math.max(...given.map(([name]) => name.length)) + 2;
  const indent = `\n${" ".repeat(width + 2)}`;
  return given.map(([name, value]) => `  ${paint("dim", name.padEnd(width))}${inert(value).replaceAll("\n", indent)}`);
}

const reasonText = ({ reason }: RunHeadline): string =>
  reason && !["accepted", "requested"].includes(reason) ? ` (${reason})` : "";

function renderView(view: RunView, facts: readonly Row[]): string {
  const { id, message, hint } = view;
  const headline = `${paint("bold", id)} ${paint(styleOf(view), statusText(view))}${inert(reasonText(view))}`;
  const concerns = concernLines(view.concerns).map((line) => `  ${paint("yellow", "!")} ${inert(line)}`);
  return [headline, ...concerns, ...(message ? [inert(message)] : []), ...renderFacts([...facts, ["next", hint]])].join(
    "\n",
  );
}

/** What became of the files, in any kind of run. Nothing that was undone is left unnamed. */
function fileFacts({ undone, undonePatches, noticed = [], worktree }: RunView): Row[] {
  return [
    ["restored", undone?.join(undone.length > 10 ? ", " : "\n")],
    ["kept as", undonePatches?.join("\n")],
    [
      "changed",
      noticed.length > 0 && `during a step that may not change them, and left as they are:\n${listed(noticed, 20)}`,
    ],
    ["worktree", worktree],
  ];
}

/** How a run stopped, after its progress has been shown. */
export function renderStop(view: RunView): string {
  const own = rowsOf(view.overview.facts.filter(({ isResult }) => isResult));
  return `\n${renderView(view, [["tasks", partsText(view.overview.parts)], ["spent", spent(view)], ...fileFacts(view), ...own])}`;
}

export function renderRun(view: RunView): string {
  const now = Date.now();
  const steps = view.openSteps.slice(0, 10).map(({ step, label, startedAt, whereabouts }) => {
    const since = `since ${formatDuration(now - Date.parse(startedAt))} ago`;
    return [label ?? step, since, whereabouts].filter(Boolean).join(", ");
  });
  const { facts: own, progress, approvals, questions } = view.overview;
  const facts: Row[] = [
    [view.kind, view.title],
    ["progress", progress],
    ...rowsOf(own),
    ["tasks", partsText(view.overview.parts)],
    ["to approve", firstLines(approvals.map(({ node, message }) => `${node}: ${message}`))],
    ["to answer", firstLines(questions.flatMap(({ node, body }) => (node ? `${node}: ${body}` : [])))],
    ["size", view.size?.files ? sizeText(view.size) : undefined],
    ...fileFacts(view),
    ["at work", steps.join("\n")],
    ["runner", view.pid !== undefined && `process ${view.pid}`],
    ["spent", spent(view)],
    ["artifacts", view.artifacts],
  ];
  return renderView({ ...view, hint: view.hint ?? view.outstanding?.command }, facts);
}

/** It has a column for the project if the runs have one. */
export function renderList(views: readonly (RunHeadline & { readonly project?: unknown })[]): string {
  if (views.length === 0)
    return `No runs here yet. Start one with: ${PROGRAM} goal "make the tests pass" --check "npm test"`;
  const now = Date.now();
  const hasProjects = views[0]?.project !== undefined;
  const rows = views.map((view) => {
    const { project, id, kind, updatedAt, size, usage, title } = view;
    const age = formatDuration(Math.max(1000, Math.round((now - Date.parse(updatedAt)) / 1000) * 1000));
    const cost = usage.cost ? `${usage.estimated ? "~" : ""}${dollars(usage.cost)}` : "-";
    const facts = [`${age} ago`, size?.files ? sizeText(size) : "-", cost];
    const row = [id, kind, statusText(view) + reasonText(view), ...facts, clip(title, 80)];
    return hasProjects ? [String(project), ...row] : row;
  });
  const head = [...(hasProjects ? ["PROJECT"] : []), "ID", "KIND", "STATUS", "UPDATED", "SIZE", "COST", "TITLE"];
  return painted(
    table([head, ...rows], (_cell, column, row) => {
      const view = views[row - 1];
      return view ? (head[column] === "STATUS" ? styleOf(view) : undefined) : "dim";
    }),
  );
}
