// The ways in which a command comes to a stop. Each is over once the person may act.
import { setTimeout } from "node:timers/promises";
import { until } from "@dogged/testkit";
import type { PersonPlace } from "./person-place.js";
import { areAll, descendantsOf, keepersOf, signalAll } from "./processes.js";
import { below, type Random } from "./seeded.js";
import type { Started } from "./storm-place.js";

/** A command at work on the run `id`. */
export interface Command extends Started {
  readonly id: string;
}

/** `false` if the command ended by itself first. */
type Stop = (command: Command, place: PersonPlace) => Promise<boolean>;

export const hasEnded = ({ child }: Started): boolean => child.exitCode !== null || child.signalCode !== null;

/** Stops the runner, so that it starts nothing more and its children stay its own. Gives its pid. */
async function freeze({ child }: Started): Promise<number | undefined> {
  const { pid } = child;
  if (pid === undefined || !child.kill("SIGSTOP")) return undefined;
  await until(() => areAll([pid], "T"));
  return pid;
}

/** Kills the runner, and the processes that `others` gives. */
function killing(others: (runner: number) => Promise<number[]>): Stop {
  return async (command, place) => {
    const pid = await freeze(command);
    const children = pid === undefined ? [] : descendantsOf(pid);
    if (pid !== undefined) signalAll(await others(pid), "SIGKILL");
    command.child.kill("SIGKILL");
    place.openGates("all");
    await command.ended;
    await until(() => areAll(children, ""));
    return command.child.signalCode === "SIGKILL";
  };
}

/** All of them are stopped before any is killed, so that none sees another end. */
async function everything(runner: number): Promise<number[]> {
  return until(() => {
    const pids = descendantsOf(runner);
    signalAll(pids, "SIGSTOP");
    // `D`: a shell that waits for a stopped child to start its program.
    return areAll(pids, "TD") && descendantsOf(runner).every((pid) => pids.includes(pid)) && pids;
  });
}

export const STOPS = {
  "runner killed": killing(async () => []),
  "runner and keeper killed": killing(async (runner) => keepersOf(runner)),
  "runner, keeper and agent killed": killing(everything),
  async "runner suspended"(command, place): Promise<boolean> {
    const pid = await freeze(command);
    if (pid === undefined) return false;
    // A keeper that sleeps has read all that the runner asked of it.
    await until(() => areAll(keepersOf(pid), "S"));
    place.openGates("all");
    await until(() => areAll(descendantsOf(pid), "S"));
    return !hasEnded(command);
  },
  async pause(command, place): Promise<boolean> {
    await place.start(["pause", command.id]).ended;
    place.openGates("all");
    await command.ended;
    return (await place.view(command.id))?.status === "paused";
  },
  async "Ctrl-C"({ child, ended }): Promise<boolean> {
    child.kill("SIGINT");
    return (await ended).code === 130 || child.signalCode === "SIGINT";
  },
} satisfies Record<string, Stop>;
export type StopName = keyof typeof STOPS;

const MOST_GATES = 2;
const MOST_EVENTS = 8;
const LONGEST_WAIT_MS = 90_000;

/**
 * Lets the work through some gates. Then it waits for a step to reach the next gate or, half of the time, for a few
 * events, which puts the moment into Dogged's own work. `false` if the command ended first.
 */
export async function awaitMoment(command: Command, place: PersonPlace, random: Random): Promise<boolean> {
  const gates = below(random, MOST_GATES + 1);
  const events = random() < 0.5 ? 1 + below(random, MOST_EVENTS) : Infinity;
  const last = place.gatesReached() + gates;
  place.openGates(gates);
  place.transcript.push(`(after ${gates} gates and ${events} events)`);
  await until(() => hasEnded(command) || place.gatesReached() >= last);
  const length = place.journalLength(command.id) + events;
  const isDue = (): boolean => place.gatesReached() > last || place.journalLength(command.id) >= length;
  // Events come in bursts, so this looks more often than `until` would.
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (!hasEnded(command) && !isDue() && Date.now() < deadline) await setTimeout(3);
  return !hasEnded(command);
}
