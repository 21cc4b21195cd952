import { PROGRAM } from "@dogged/errors";
import { keepAwake } from "@dogged/system";
import type { Host } from "../contracts/host.js";
import type { Journal } from "../run/journal.js";

/** Real time, whatever the injected clock does: other processes read what is noted. */
export const NOTE_EVERY_MS = 1000;
/** A shorter run is over before a machine would sleep, so it is not told that this one may. */
const WARN_AFTER_MS = 60_000;

/** Gives a function to call from time to time with whether the run needs the machine. */
function awakeKeeper(host: Host, { state, time }: Journal): (needed: boolean) => void {
  let letSleep: (() => void) | undefined;
  let failure: string | undefined;
  let hasWarned = false;
  const onFailure = (message: string): void => {
    failure = message;
  };
  return (needed): void => {
    if (needed) letSleep ??= keepAwake({ env: host.env, who: PROGRAM, why: `Run ${state.id} is at work`, onFailure });
    else {
      letSleep?.();
      letSleep = undefined;
    }
    if (!needed || !failure || hasWarned || time.timeMs < WARN_AFTER_MS) return;
    hasWarned = true;
    host.warn(`This machine may sleep during run ${state.id}, as ${failure}. \`keepAwake: false\` stops the attempt.`);
  };
}

/** Notes a run's time each second, and keeps the machine awake for an outermost one. The returned function ends both. */
export function whileDriven(host: Host, journal: Journal, parent: Journal | undefined): () => void {
  const { time, broken } = journal;
  const setAwake = parent || host.defaults.keepAwake === false ? undefined : awakeKeeper(host, journal);
  const timer = setInterval(() => {
    setAwake?.(time.needsMachine && !broken.aborted);
    if (broken.aborted) return;
    journal.correctTime();
    time.note();
  }, NOTE_EVERY_MS).unref();
  parent?.time.inner.add(time);
  setAwake?.(true);
  return (): void => {
    clearInterval(timer);
    parent?.time.inner.delete(time);
    setAwake?.(false);
  };
}
