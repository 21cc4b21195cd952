import { readFileSync } from "node:fs";
import { PROGRAM } from "@dogged/errors";
import { ifPresent } from "@dogged/system";
import { listed } from "@dogged/text";
import type { Host } from "../contracts/host.js";
import type { RunState } from "../contracts/run-state.js";
import type { RunOverview, RunView } from "../contracts/run-view.js";
import { totalTokens } from "../contracts/usage.js";
import { runPaths } from "../store/paths.js";
import { topRunId } from "../store/run-ids.js";
import { concernsIn, concernsOf } from "./concerns.js";
import { extensionsOf } from "./extensions.js";
import { approvalsIn, overviewOf } from "./overview.js";
import { wakeTime } from "./state.js";
import { timeSoFar } from "./time-sheet.js";

const iso = (at: number): string => new Date(at).toISOString();

type Standing = Pick<RunView, "status" | "reason" | "message" | "hint" | "wakeAt">;

const DECISIONS = { approve: "Approved", reject: "Rejected" } as const;

function standing(state: RunState, pid: number | undefined, now: number): Standing {
  const decided = state.decided && DECISIONS[state.decided];
  if (state.outcome?.status === "awaiting-approval" && decided) {
    const message = `${decided}. The run has not been resumed since.`;
    return { status: state.outcome.status, reason: "decided", message, hint: `${PROGRAM} resume ${state.id}` };
  }
  if (state.outcome) return state.outcome;
  const wakeAt = wakeTime(state) ?? 0;
  const waits = wakeAt > now;
  if (pid === undefined) {
    return {
      status: "interrupted",
      reason: "runner-died",
      message: "Its runner is gone. Finished work is kept, and a step that still runs will be adopted.",
      hint: `${PROGRAM} resume ${state.id}`,
      ...(waits && { wakeAt: iso(wakeAt) }),
    };
  }
  if (state.queued) {
    const message = `${decided ? `${decided}. ` : ""}It goes on by itself when the workspace is free. ${state.queued}`;
    return { status: "waiting", reason: "workspace-busy", message };
  }
  const polled = wakeAt > 0 ? Object.values(state.open).find(({ waitsFor }) => waitsFor)?.waitsFor : undefined;
  if (polled) return { status: "waiting", reason: "polling", message: `It waits for ${polled}.`, wakeAt: iso(wakeAt) };
  if (!waits) return { status: "running" };
  const held = Object.entries(state.holds).flatMap(([agent, until]) => (until > now ? agent.replace(/\/$/, "") : []));
  const why = held.length > 0 ? `The agent ${held.join(" and ")} has reached a usage limit. ` : "";
  const message = `${why}It carries on by itself at ${iso(wakeAt)}.`;
  return { status: "waiting", reason: why ? "usage-limit" : "timer", message, wakeAt: iso(wakeAt) };
}

/** A run that has stopped for approvals, none of which can be given any more, must not advise giving one. */
function afterExpiry({ id, status }: Pick<RunView, "id" | "status">, overview: RunOverview): Partial<Standing> {
  const { approvals, expired } = overview;
  if (status !== "awaiting-approval" || !expired) return {};
  if (approvals[0]) return { hint: `${PROGRAM} approve ${id} ${approvals[0].node}` };
  const message = `The approval of ${listed(expired.map(({ node }) => node))} has expired. A resume goes on without it.`;
  return { reason: "approval-expired", message, hint: `${PROGRAM} resume ${topRunId(id)}` };
}

/** A run inside another is resumed only through the run that a user started. */
function resumedFromTop(given: Standing, id: string): Standing {
  const hint = given.hint?.replaceAll(`${PROGRAM} resume ${id}`, `${PROGRAM} resume ${topRunId(id)}`);
  return hint === undefined ? given : { ...given, hint };
}

/** `pid` is that of its runner, if one is alive. */
export function viewOf(host: Host, state: RunState, pid?: number): RunView {
  const kind = host.registry.runKind(state.kind);
  const { artifacts, whereabouts } = runPaths(host.project, state.id);
  const { concerns, ...own } = kind.view?.(state) ?? {};
  const extensions = extensionsOf(host.registry, state);
  const added = extensions.map(({ extension, data }) => extension.view?.(data, state));
  const timeMs = timeSoFar(host, state, pid !== undefined);
  const view = {
    id: state.id,
    kind: state.kind,
    title: state.title,
    ...resumedFromTop(standing(state, pid, host.clock.now()), state.id),
    ...(state.worktree && !state.worktree.removed && { worktree: state.worktree.directory }),
    ...(state.applied && { applied: true }),
    ...(state.undone.length > 0 && { undone: state.undone, undonePatches: state.patches }),
    ...(state.noticed.length > 0 && { noticed: state.noticed }),
    ...(state.wrappers && { wrappers: state.wrappers }),
    ...(state.notices.length > 0 && { notices: [...state.notices] }),
    ...(Object.assign({}, own, ...added) as object),
    concerns: concernsOf(state, { concerns: [{ concerns }, ...added].flatMap(concernsIn) }),
    createdAt: iso(state.createdAt),
    updatedAt: iso(state.updatedAt),
    workspace: state.workspace,
    artifacts,
    parent: state.parent,
    labels: state.labels,
    ...(state.imported && { imported: true, hint: `${PROGRAM} logs ${state.id}` }),
    pid: state.outcome ? undefined : pid,
    usage: state.usage,
    tokens: totalTokens(state.usage),
    calls: state.calls,
    timeMs,
    ...(!state.outcome && pid === undefined && { workedUntil: iso(state.updatedAt + timeMs - state.timeMs) }),
    limits: state.limits,
    openSteps: Object.values(state.open).map(({ step, attempt, label, startedAt }) => ({
      step,
      attempt,
      label,
      startedAt: iso(startedAt),
      ...(state.remote && { whereabouts: ifPresent(() => readFileSync(whereabouts({ step, attempt }), "utf8")) }),
    })),
  };
  const isApplied = view.hint === `${PROGRAM} apply ${state.id}` && view.worktree === undefined;
  const more = extensions.flatMap(({ extension, data }) => extension.overview?.(data, state) ?? []);
  const described = kind.overview?.(state, view.status) ?? { approvals: approvalsIn(own) };
  const overview = overviewOf(view, described, own, more, host.clock.now());
  // Most that can be said of the size here is that there is none. The first format has no record of changes.
  const hasWorked = state.hasChanged || state.calls > 0 || state.format < 2;
  const mayHaveWork = hasWorked || view.worktree || state.applied || overview.lineage?.length;
  const size = state.outcome && !mayHaveWork && { size: { files: 0, added: 0, removed: 0, paths: [] } };
  return { ...view, ...size, ...(isApplied && { hint: undefined }), ...afterExpiry(view, overview), overview };
}
