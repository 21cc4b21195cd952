import { COUNT, hold, type Project } from "./harness.js";

export const FIX = 'touch fixed; echo "GOAL: complete"';
export const SLOW_FIX = `${COUNT}; ${hold()}; ${FIX}`;

/** The arguments of a goal that is met once the file `fixed` exists. */
export const goal = (agent: string, ...more: string[]) => [
  ...["goal", "fix it", "--check", "test -e fixed", "--agent-cmd", agent],
  ...(more.includes("--id") ? more : ["--id", "g", ...more]),
];

/** Starts a goal, and kills its runner while the agent holds. Gives the agent's pid. */
export async function crashMidTurn(p: Project, agent = SLOW_FIX, ...more: string[]) {
  const runner = p.start(goal(agent, ...more));
  const pid = await p.reached("holding");
  runner.child.kill("SIGKILL");
  await runner.done;
  return pid;
}
