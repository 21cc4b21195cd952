// Loading proper-lockfile makes signal-exit listen for every fatal signal. That ends a process whose own handler was
// added with `once`, and keeps a busy one from dying. We need no clean-up at exit, so the listeners are taken off again.
// Static imports run back to back: whatever changes between the first and the last is proper-lockfile's doing.

// biome-ignore assist/source/organizeImports: the order is the point
import { hostBefore } from "./host-before.js";
import lockfile from "proper-lockfile";
import signalExit from "signal-exit";

function addedListeners(): { name: string; listener: NodeJS.SignalsListener }[] {
  return [...hostBefore.listeners].flatMap(([name, before]) =>
    process
      .listeners(name as NodeJS.Signals)
      .filter((listener) => !before.includes(listener))
      .map((listener) => ({ name, listener })),
  );
}

/** For an install in which proper-lockfile has a copy of signal-exit to itself, which we cannot ask to unload. */
function unloadPrivateCopy(): void {
  for (const { name, listener } of addedListeners()) process.removeListener(name, listener);
  Object.assign(process, { emit: hostBefore.emit, reallyExit: hostBefore.reallyExit });
  // Every copy compares this count with the number of listeners to decide whether a signal is fatal.
  const copies: { count: number } = Reflect.get(process, "__signal_exit_emitter__");
  copies.count -= 1;
}

if (addedListeners().length > 0) signalExit.unload();
if (addedListeners().length > 0) unloadPrivateCopy();

export const lock: typeof lockfile.lock = lockfile.lock;
