// While this process is suspended, as by Ctrl-Z, anyone may change the files that it has just looked at.
import { setImmediate } from "node:timers/promises";

let count: number | undefined;

/** How often this process has been continued since the first call. The latest time may be missing yet. */
export function suspensionsSoFar(): number {
  if (count === undefined) {
    process.on("SIGCONT", () => {
      count = suspensionsSoFar() + 1;
    });
  }
  count ??= 0;
  return count;
}

/** `mark` is from `suspensionsSoFar`. */
export async function wasSuspendedSince(mark: number): Promise<boolean> {
  // Signals are delivered between two turns of the event loop.
  await setImmediate();
  await setImmediate();
  return suspensionsSoFar() !== mark;
}
