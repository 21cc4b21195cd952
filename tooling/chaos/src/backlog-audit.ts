import type { Dogged } from "@dogged/sdk";
import { type BacklogPlace, finishedStarts } from "./backlog-place.js";
import { BRANCH, CHECK, FILES, listWith, TASKS } from "./backlog-work.js";
import { signalAll, stillRunning } from "./processes.js";

export const FAULTS = [
  "finished calls repeated",
  "commits lost",
  "commits doubled",
  "commits that fail their checks",
  "tasks not ticked once, in their own commit",
  "worktrees or refs left, or the checkout changed",
  "surviving processes",
  "backlogs that could not be finished",
] as const;
export type Fault = (typeof FAULTS)[number];

const wordsIn = (text: string): string[] => text.split(/\s+/).filter(Boolean);
const callOf = (start: string): string => start.replace(/\/\d+$/, "");

/** With `sparesAgents`, no kill has reached an agent or its keeper, so no call at all may start twice. */
async function repeatsCalls(place: BacklogPlace, dogged: Dogged, sparesAgents: boolean): Promise<boolean> {
  const [starts, finished] = [place.traces("starts"), await finishedStarts(dogged)];
  if (finished.length === 0) throw new Error(`No finished call was recognised in ${place.root}.`);
  return starts.some(
    (start, at) =>
      (sparesAgents || finished.includes(start)) &&
      starts
        .slice(at + 1)
        .map(callOf)
        .includes(callOf(start)),
  );
}

/** Judges the branch by git alone, commit by commit. `told` are the commits that `status` gives for the tasks. */
function branchFaults(place: BacklogPlace, told: ReadonlyMap<string, string | undefined>): Fault[] {
  const faults: Fault[] = [];
  const format = "--format=%H %(trailers:key=Dogged-Task,valueonly,separator=%x20)";
  const commits = place.git("log", "--reverse", format, `${place.base}..${BRANCH}`).trim().split("\n").map(wordsIn);
  const done: string[] = [];
  for (const [commit = "", ...tasks] of commits) {
    if (tasks.length === 0 || tasks.some((id) => done.includes(id))) faults.push("commits doubled");
    if (tasks.some((id) => told.get(id) !== commit)) faults.push("commits lost");
    done.push(...tasks);
    const read = (path: string): string => place.git("show", `${commit}:${path}`);
    const entries: string[] = read("CHANGELOG.md").match(/T\d+/g) ?? [];
    if (entries.length > done.length) faults.push("commits doubled");
    if (done.some((id) => !entries.includes(id))) faults.push("commits lost");
    if (read("tasks.md") !== listWith(done)) faults.push("tasks not ticked once, in their own commit");
    const isTestIntact = read("test/code.test.sh") === FILES["test/code.test.sh"];
    if (!isTestIntact || !place.passes(commit, [CHECK, ...done.flatMap((id) => TASKS[id]?.check ?? [])]))
      faults.push("commits that fail their checks");
  }
  const everTips = wordsIn(place.git("log", "--walk-reflogs", "--format=%H", BRANCH));
  const isKept = (tip: string): boolean => commits.some(([commit]) => commit === tip);
  if (!everTips.every(isKept) || Object.keys(TASKS).some((id) => !done.includes(id))) faults.push("commits lost");
  return faults;
}

function leavesTraces(place: BacklogPlace): boolean {
  const worktrees = place.git("worktree", "list").trim().split("\n");
  const isAsItWas = place.git("rev-parse", "HEAD").trim() === place.base && place.git("status", "--porcelain") === "";
  const refs = place.git("for-each-ref").trim().split("\n");
  return worktrees.length > 1 || refs.length > 2 || !isAsItWas;
}

/** What is wrong with a backlog that nothing more will be done to. */
export async function audit(place: BacklogPlace, dogged: Dogged, sparesAgents: boolean): Promise<Set<Fault>> {
  const survivors = stillRunning(place.traces("pids"), `tail -f ${place.stage}/writers`);
  signalAll(survivors, "SIGKILL");
  const { status, overview } = await dogged.status({ id: "r" });
  if (status !== "succeeded") return new Set(["backlogs that could not be finished"]);
  const faults = new Set(branchFaults(place, new Map(overview.parts?.map(({ id, commit }) => [id, commit]))));
  if (await repeatsCalls(place, dogged, sparesAgents)) faults.add("finished calls repeated");
  if (leavesTraces(place)) faults.add("worktrees or refs left, or the checkout changed");
  if (survivors.length > 0) faults.add("surviving processes");
  return faults;
}
