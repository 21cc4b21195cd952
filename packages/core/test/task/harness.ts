import { runAgentTask, runCommandTask } from "../../src/index.js";
import { PRELUDE, profileOf } from "../runtime/plan-plugin.mjs";
import { createWorld, laterClock } from "../runtime/world.js";

export const agent = (run, command, { fallbacks = [], ...task } = {}) =>
  runAgentTask(run, { step: "t", prompt: "Do it.", profile: profileOf(command, ...fallbacks), ...task });

export const sh = (run, command, task = {}) => runCommandTask(run, { step: "t", command: PRELUDE + command, ...task });

/** `drive(work)` starts or resumes the world's run with `work` as its body, and gives what that returned. */
export async function taskWorld(options = {}) {
  const world = await createWorld();
  let exists = false;
  async function drive(work, limits = {}) {
    let value: unknown;
    let thrown: unknown;
    const kind = {
      async drive(run) {
        try {
          value = await work(run);
        } catch (error) {
          thrown = error;
        }
        return { status: "blocked" };
      },
    };
    const runtime = world.runtimeWith({ kind, ...options });
    const handle = await (exists ? runtime.resume("r", { limits }) : world.start({}, { limits }, runtime));
    exists = true;
    await handle.done;
    if (thrown) throw thrown;
    return value;
  }
  return { ...world, drive };
}

/** A world whose clock is past every backoff. */
export const hurriedWorld = () => taskWorld({ clock: laterClock() });
