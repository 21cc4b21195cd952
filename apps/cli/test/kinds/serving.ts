import { type OnFinished, until } from "@dogged/testkit";
import { isAlive, type Project } from "../harness.js";
import { committed } from "./runs.js";

const TELL = 'cat >> "$HOME/stage/notices"';

/** A project whose user has every notification written to the stage. */
export function served(onFinished: OnFinished, files: Record<string, string> = {}) {
  const p = committed(onFinished, files);
  p.write({ "../.config/dogged/config.yaml": JSON.stringify({ notify: { command: TELL } }) });
  return p;
}

export const notices = (p: Project) => p.lines("notices").map((line) => JSON.parse(line));

/** Starts a service outside the project, and waits until it acts or stands by. */
export async function startService(p: Project, env: Record<string, string | undefined> = {}) {
  const service = p.start(["service", "run"], { cwd: p.stage, env });
  await until(() => /Watching|already the service/.test(service.output.stdout));
  const logged = (text: string) => until(() => service.output.stdout.includes(text));
  const kill = () => service.child.kill("SIGKILL") && service.done;
  return { ...service, logged, kill };
}

export async function kill(...pids: number[]) {
  // Stopped first, so that none of them sees another die.
  for (const signal of ["SIGSTOP", "SIGKILL"]) for (const pid of pids) process.kill(pid, signal);
  await until(() => !pids.some((pid) => isAlive(Math.abs(pid))));
}

/** Its status is asked for seldom, as each time takes a process. */
export function statusOnce(p: Project, id: string, wanted: (status: string) => boolean) {
  return until(async () => {
    const run = await p.json("status", id);
    return wanted(run.status) ? run : new Promise((resolve) => setTimeout(resolve, 500));
  });
}
