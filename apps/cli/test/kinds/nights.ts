import type { OnFinished } from "@dogged/testkit";
import type { Project } from "../harness.js";
import { committed, staged } from "./runs.js";

export const BRANCH = "dogged/tasks";

/** A task whose check wants the file of its name, which the usual agent makes. */
export const task = (id: string, ...more: string[]) =>
  [`- [ ] ${id} Make ${id}`, ...[`check: \`test -f ${id}.txt\``, ...more].map((line) => `  - ${line}`), ""].join("\n");

/** A project with this list as its `tasks.md`. */
export const withList = (onFinished: OnFinished, list: string, files: Record<string, string> = {}) =>
  committed(onFinished, { "tasks.md": list, ...files });

/**
 * An agent that does `cases`, which are those of a shell's `case` on its task, and then makes the task's file. Its prompt
 * is in `$P`, and `$STAGE/calls` has a line for each call.
 */
export function agent(p: Project, cases = "") {
  const script = `T=$DOGGED_TASK; P="$STAGE/prompt-$T"; cat > "$P"; echo "$T" >> "$STAGE/calls"
    ask() { echo "GOAL: blocked $1"; exit; }; claim() { echo "Notes on $T"; echo "GOAL: complete"; exit; }
    case $T in ${cases}
    esac
    touch "$T.txt"; claim`;
  return ["--agent-cmd", `sh ${staged(p, "agent.sh", script)}`];
}

/** Works through `tasks.md` as the run `r`. */
export const night = (p: Project, cases = "", ...flags: string[]) =>
  p.json("backlog", "tasks.md", "--id", "r", ...agent(p, cases), ...flags);

/** Gives the run once the runner that a person's command starts has stopped. */
export async function steer(p: Project, ...args: string[]) {
  const { error } = await p.json(...args);
  if (error) throw new Error(error.message);
  return p.json("wait", "r");
}

export const statuses = ({ tasks }: { tasks: { id: string; status: string }[] }) =>
  tasks.map(({ id, status }) => `${id} ${status}`).join(", ");

export const codes = ({ concerns }: { concerns: { code: string }[] }) => concerns.map(({ code }) => code);

/** The tasks of each commit that the branch has gained, oldest first. */
export const landed = (p: Project, branch = BRANCH) =>
  p
    .git("log", "--reverse", "--format=%(trailers:key=Dogged-Task,valueonly,separator=+)", `HEAD..${branch}`)
    .split("\n")
    .filter(Boolean);

export const onBranch = (p: Project, path: string, commit = BRANCH) => p.git("show", `${commit}:${path}`);

/** Worktrees and refs of Dogged's that are still there. */
export const leftovers = (p: Project) => [
  ...p.git("worktree", "list").trim().split("\n").slice(1),
  ...p.git("for-each-ref", "refs/dogged").split("\n").filter(Boolean),
];
