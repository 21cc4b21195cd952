import { clip, formatDuration, listed, type RunHeadline, type RunStatus, type RunView } from "@dogged/sdk";
import { inert, paint, type Style } from "../output.js";
import { dagFacts } from "./dag.js";
import { goalFacts } from "./goal.js";
import { scriptFacts } from "./script.js";

export type Fact = readonly [name: string, value: string | false | undefined];

/** What each kind of run adds to `status`. */
const KIND_FACTS: Readonly<Record<string, (view: RunView) => Fact[]>> = {
  goal: goalFacts,
  dag: dagFacts,
  script: scriptFacts,
};

function styleOf(status: RunStatus): Style {
  if (status === "succeeded") return "green";
  if (status === "running" || status === "waiting") return "cyan";
  return status === "failed" || status === "cancelled" || status === "superseded" ? "red" : "yellow";
}

function spent({ calls, tokens, usage, timeMs }: RunView): string {
  return [
    `${calls} agent call${calls === 1 ? "" : "s"}`,
    tokens > 0 && `${tokens.toLocaleString("en")} tokens`,
    usage.cost !== undefined && usage.cost > 0 && `$${usage.cost.toFixed(usage.cost < 0.1 ? 4 : 2)}`,
    formatDuration(timeMs),
  ]
    .filter(Boolean)
    .join(", ");
}

function renderFacts(facts: readonly Fact[]): string[] {
  const given = facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
  const width = Math.max(...given.map(([name]) => name.length)) + 2;
  const indent = `\n${" ".repeat(width + 2)}`;
  return given.map(([name, value]) => `  ${paint("dim", name.padEnd(width))}${inert(value).replaceAll("\n", indent)}`);
}

function headline({ id, status, reason, message }: RunView): string[] {
  const why = reason && !["accepted", "requested"].includes(reason) ? ` (${reason})` : "";
  return [`${paint("bold", id)} ${paint(styleOf(status), status)}${inert(why)}`, ...(message ? [inert(message)] : [])];
}

/** What became of the files, in any kind of run. Nothing that was undone is left unnamed. */
function fileFacts({ undone, undonePatches, noticed = [], worktree }: RunView): Fact[] {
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

const STOP_FACTS = ["receipt", "answer", "unread", "result"];

/** How a run stopped, after its progress has been shown. */
export function renderStop(view: RunView): string {
  const own = (KIND_FACTS[view.kind]?.(view) ?? []).filter(([name]) => STOP_FACTS.includes(name));
  const artifacts: Fact = ["artifacts", view.readOnly === true && view.artifacts];
  return [
    "",
    ...headline(view),
    ...renderFacts([["spent", spent(view)], ...fileFacts(view), ...own, artifacts, ["next", view.hint]]),
  ].join("\n");
}

export function renderRun(view: RunView): string {
  const now = Date.now();
  const steps = view.openSteps.slice(0, 10).map(({ step, label, startedAt, whereabouts }) => {
    const since = `since ${formatDuration(now - Date.parse(startedAt))} ago`;
    return [label ?? step, since, whereabouts].filter(Boolean).join(", ");
  });
  const facts: Fact[] = [
    [view.kind, view.title],
    ...(KIND_FACTS[view.kind]?.(view) ?? []),
    ...fileFacts(view),
    ["at work", steps.join("\n")],
    ["runner", view.pid !== undefined && `process ${view.pid}`],
    ["spent", spent(view)],
    ["artifacts", view.artifacts],
    ["next", view.hint],
  ];
  return [...headline(view), ...renderFacts(facts)].join("\n");
}

function column(title: string, texts: readonly string[]): { head: string; cell(text: string): string } {
  const width = texts.reduce((most, text) => Math.max(most, text.length), title.length) + 2;
  return { head: title.padEnd(width), cell: (text) => text.padEnd(width) };
}

export function renderList(views: readonly RunHeadline[]): string {
  if (views.length === 0)
    return 'No runs here yet. Start one with: dogged goal "make the tests pass" --check "npm test"';
  const now = Date.now();
  const ages = views.map(({ updatedAt }) => {
    return `${formatDuration(Math.max(1000, Math.round((now - Date.parse(updatedAt)) / 1000) * 1000))} ago`;
  });
  const ids = column(
    "ID",
    views.map(({ id }) => id),
  );
  const kinds = column(
    "KIND",
    views.map(({ kind }) => kind),
  );
  const statuses = column(
    "STATUS",
    views.map(({ status }) => status),
  );
  const updates = column("UPDATED", ages);
  const rows = views.map(({ id, kind, status, title }, at) => {
    const rest = inert(updates.cell(ages[at] ?? "") + clip(title, 60));
    return inert(ids.cell(id) + kinds.cell(kind)) + paint(styleOf(status), statuses.cell(status)) + rest;
  });
  return `${paint("dim", `${ids.head}${kinds.head}${statuses.head}${updates.head}TITLE`)}\n${rows.join("\n")}`;
}
