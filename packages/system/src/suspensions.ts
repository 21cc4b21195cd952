// A process cannot hear that it is being suspended, as by Ctrl-Z, but it hears when it is continued.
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
