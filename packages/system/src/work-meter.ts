// No clock of the system measures the time in which a process could run. The monotonic one goes on while the process is
// suspended or frozen, and on macOS while the machine sleeps. So a meter is ticked, and a late tick must be explained.
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { ifPresent } from "./failures.js";
import { suspensionsSoFar, wasSuspendedSince } from "./suspensions.js";

/** What the system tells of this process. Each figure is in milliseconds, and only rises. */
export interface Gauges {
  monotonic(): number;
  /** Time on a processor. */
  running(): number;
  /** Time in line for a processor, where the system tells. */
  queued(): number | undefined;
  /** Time in which the event loop waited for something to do. */
  idle(): number;
  /** Begins to listen. The function answers whether the process has been continued since. */
  listen(): () => Promise<boolean>;
}

export interface WorkMeter {
  /** The working time so far. It never falls. */
  read(): number;
  /** To be called every `TICK_MS`. */
  tick(): void;
}

export const TICK_MS = 250;
/** A gap up to this counts in full. It is longer where a wait for a processor cannot be seen. */
const SLACK_MS = { measured: 750, guessed: 5000 };
/** A longer stay in one blocking call is taken for a sleep that began during the call. */
const LONGEST_BLOCK_MS = 300_000;

export function createWorkMeter(gauges: Gauges): WorkMeter {
  const sample = (): { at: number; busy: number; idle: number; slack: number; continued(): Promise<boolean> } => {
    const [at, queued] = [gauges.monotonic(), gauges.queued()];
    const slack = queued === undefined ? SLACK_MS.guessed : SLACK_MS.measured;
    return { at, slack, busy: gauges.running() + (queued ?? 0), idle: gauges.idle(), continued: gauges.listen() };
  };
  let last = sample();
  let lost = 0;

  function tick(): void {
    const before = last;
    last = sample();
    const gap = last.at - before.at;
    const unexplained = gap - before.slack - (last.busy - before.busy);
    if (unexplained <= 0) return;
    lost += unexplained;
    const wasBlocked = last.idle - before.idle <= before.slack && gap <= LONGEST_BLOCK_MS;
    if (!wasBlocked) return;
    // A blocking call is work, unless the process turns out to have been suspended in it.
    void before.continued().then((wasSuspended) => {
      if (!wasSuspended) lost -= unexplained;
    });
  }

  return {
    tick,
    read(): number {
      const now = gauges.monotonic();
      if (now - last.at <= last.slack) return now - lost;
      tick();
      return last.at - lost;
    },
  };
}

export const systemGauges: Gauges = {
  monotonic: () => performance.now(),
  running(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  queued(): number | undefined {
    const fields = ifPresent(() => readFileSync("/proc/self/schedstat", "latin1"), "EACCES", "EMFILE", "ENFILE");
    return fields === undefined ? undefined : Number(fields.split(" ")[1]) / 1e6;
  },
  idle: () => performance.nodeTiming?.idleTime ?? 0,
  listen(): () => Promise<boolean> {
    const mark = suspensionsSoFar();
    return () => wasSuspendedSince(mark);
  },
};
