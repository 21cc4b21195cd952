// The digest of all a user's projects. It loads no schema, and opens a project only for the runs that have no saved view.
import {
  type Environment,
  headlineOf,
  isActive,
  newestFirst,
  type Project,
  projectRedactor,
  type RunHeadline,
  type RunList,
  savedHeadlines,
} from "@dogged/core";
import { PROGRAM } from "@dogged/errors";
import { leftWorkOf, nextSteps } from "../views/outstanding.js";
import { fromAnywhere, type Problem, readProjects, runProblem } from "../views/projects.js";
import { WAITING_STATUSES } from "./asks.js";
import { digestRun } from "./digest-run.js";
import { type Digest, type DigestRun, SECTIONS, type Section } from "./types.js";

export const DEFAULT_PERIOD = "24h";

export interface DigestRequest {
  readonly home: string;
  readonly env: Environment;
  readonly now: number;
  readonly periodMs: number;
  /** Reads runs from their journals. */
  readRuns(project: Project, ids: readonly string[]): Promise<RunList>;
}

interface Found {
  readonly runs: DigestRun[];
  /** Those of `runs` that were at work in the period. */
  readonly recent: DigestRun[];
  olderFailures: number;
}

/** The runs whose rerun or follow-up has taken their place, or whose worktree a later run has taken over. */
function replacedIn(all: readonly RunHeadline[]): Set<string | undefined> {
  // A follow-up that was given up leaves the earlier work waiting.
  const runs = all.filter(({ follows, status }) => !follows || (status !== "cancelled" && status !== "superseded"));
  const replaced = new Set(runs.map(({ overview }) => overview.lineage?.[0]));
  const worktrees = new Set<string | undefined>();
  const inWorktrees = runs.filter(({ worktree }) => worktree).sort(newestFirst);
  for (const { id, worktree } of inWorktrees) {
    if (worktrees.has(worktree)) replaced.add(id);
    worktrees.add(worktree);
  }
  return replaced;
}

async function gatherProject(
  project: Project,
  ids: readonly string[],
  { env, readRuns, since }: DigestRequest & { readonly since: string },
  found: Found,
): Promise<Problem[]> {
  const saved = savedHeadlines(project, ids);
  const missing = ids.filter((_id, at) => !saved[at]);
  const { runs: read = [], unreadable = [] } = missing.length > 0 ? await readRuns(project, missing) : {};
  const runs = [...saved, ...read.map(headlineOf)].filter((run): run is RunHeadline => !!run && !run.imported);
  const problems = unreadable.map(({ id, error }) => runProblem(project, id, error));
  const replaced = replacedIn(runs);
  const left = runs.flatMap((run) => (replaced.has(run.id) ? [] : (leftWorkOf(run, run.updatedAt < since) ?? [])));
  const hint = fromAnywhere(`${PROGRAM} doctor`, project.root);
  const steps = await nextSteps(left, (message) => problems.push({ project: project.root, message, hint }));
  const redact = projectRedactor(project, env);
  for (const run of runs) {
    const [isReplaced, step] = [replaced.has(run.id), steps.get(run.id)];
    const isRecent = run.updatedAt >= since || isActive(run.status);
    if (isRecent || (!isReplaced && (step || WAITING_STATUSES.includes(run.status)))) {
      const shown = digestRun(run, { project: project.root, isRecent, isReplaced, step, redact });
      found.runs.push(shown);
      if (isRecent) found.recent.push(shown);
    } else if (run.status === "failed" && !isReplaced) found.olderFailures++;
  }
  return problems.map((problem) => ({ ...problem, message: redact(problem.message) }));
}

const URGENCY: readonly string[] = ["running", "waiting", ...WAITING_STATUSES.slice(0, -1), "failed", "paused"];

const newerFirst = (a: DigestRun, b: DigestRun): number =>
  a.updatedAt < b.updatedAt ? 1 : a.updatedAt > b.updatedAt ? -1 : 0;

function sectionIn(runs: readonly DigestRun[], wanted: Section): DigestRun[] {
  const own = runs.filter(({ section }) => section === wanted).sort(newerFirst);
  return wanted === "needs-you" ? own.sort((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status)) : own;
}

function totalsOf(runs: readonly DigestRun[]): Digest["totals"] {
  const sum = (field: "cost" | "tokens" | "timeMs"): number =>
    runs.reduce((total, run) => total + (run[field] ?? 0), 0);
  return {
    ...{ runs: runs.length, projects: new Set(runs.map(({ project }) => project)).size },
    ...{ cost: sum("cost"), tokens: sum("tokens"), timeMs: sum("timeMs") },
    ...{ estimated: runs.some(({ estimated }) => estimated), partial: runs.some(({ partial }) => partial) },
  };
}

export async function gatherDigest(request: DigestRequest): Promise<Digest> {
  const since = new Date(Math.max(0, request.now - request.periodMs)).toISOString();
  const found: Found = { runs: [], recent: [], olderFailures: 0 };
  const problems = await readProjects(request.home, (project, ids) =>
    gatherProject(project, ids, { ...request, since }, found),
  );
  const sections = SECTIONS.map((section) => sectionIn(found.runs, section));
  return {
    ...{ since, until: new Date(request.now).toISOString(), runs: ([] as DigestRun[]).concat(...sections) },
    counts: Object.fromEntries(SECTIONS.map((section, at) => [section, sections[at]?.length])) as Digest["counts"],
    ...{ olderFailures: found.olderFailures, totals: totalsOf(found.recent), problems },
  };
}
