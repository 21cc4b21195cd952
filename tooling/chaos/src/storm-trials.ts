import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { identifyProcess } from "@dogged/system";
import { writeFiles } from "@dogged/testkit";
import type { Tally } from "./scenario.js";
import { seeded } from "./seeded.js";
import type { Blow } from "./storm-blows.js";
import { Place } from "./storm-place.js";
import { WORKS, type Work, type WorkName } from "./storm-work.js";

const FAULTS = [
  "acknowledged events lost",
  "finished calls repeated",
  "overlapping writers",
  "surviving processes",
  "false successes",
  "runs that could not be finished",
] as const;
type Fault = (typeof FAULTS)[number];

export interface Storm {
  /** Names the blows in the tally. */
  readonly trial: string;
  readonly blows: readonly Blow[];
  readonly count: number;
  /** The blows leave every process of the work alone, so nothing may ever start twice. */
  readonly sparesWork?: boolean;
  /** Where state is kept. Default: beside the repository. */
  readonly home?: string;
  readonly seed: number;
}

const MOST_BLOWS_PER_RUN = 6;
/** After the last blow. The first may only collect a failure that the blow caused. */
const MOST_CALM_RESUMES = 3;
const LATEST_BLOW_MS = 700;

/** The pieces of work whose success is among these events. */
function finishedIn(events: readonly string[]): string[] {
  const succeeded = /^\{"type":"step\.finished".*("outcome":"ok"|"outcome":"exited","exitCode":0)/;
  return events
    .filter((event) => succeeded.test(event))
    .flatMap((event) => /finished:([\w-]+):/.exec(event)?.[1] ?? []);
}

/** Drives one run to its end through blows, and gives how many landed and what went wrong. */
async function weather(place: Place, work: Work, storm: Storm, random: () => number): Promise<[number, Set<Fault>]> {
  const faults = new Set<Fault>();
  if (work.before) {
    await place.start(work.before.args).ended;
    writeFiles(place.root, work.before.edits);
    writeFiles(place.stage, { starts: "" });
  }
  const startsOf = (name: string): number => place.traces("starts").filter((other) => other === name).length;
  const startsWhenFinished = new Map<string, number>();
  let [landed, calmResumes, succeeded] = [0, 0, false];
  let seen: string[] = [];
  const look = async (): Promise<void> => {
    const events = await place.acknowledged();
    if (seen.some((event, at) => events[at] !== event)) faults.add("acknowledged events lost");
    seen = events;
    for (const name of finishedIn(events))
      if (!startsWhenFinished.has(name)) startsWhenFinished.set(name, startsOf(name));
  };

  while (!succeeded && calmResumes < MOST_CALM_RESUMES) {
    const runner = place.start(seen.length > 0 ? ["resume", "r"] : [...work.args, "--id", "r"]);
    const blow = landed < MOST_BLOWS_PER_RUN ? storm.blows[Math.floor(random() * storm.blows.length)] : undefined;
    const isDue = blow && (await Promise.race([setTimeout(random() * LATEST_BLOW_MS, true), runner.ended])) === true;
    if (isDue) await look();
    if (isDue && runner.child.exitCode === null) {
      landed++;
      calmResumes = 0;
      await blow(runner, place);
    } else calmResumes++;
    const { code, output } = await runner.ended;
    writeFiles(place.stage, { [`output-${landed}-${calmResumes}`]: `${blow?.name} ${code}\n${output}` });
    succeeded = code === 0;
    await look();
  }

  if (!succeeded) faults.add("runs that could not be finished");
  else if (!place.holds(work.expected)) faults.add("false successes");
  const repeated = [...startsWhenFinished].some(([name, starts]) => startsOf(name) > (storm.sparesWork ? 1 : starts));
  if (repeated) faults.add("finished calls repeated");
  if (succeeded && startsWhenFinished.size === 0) throw new Error(`No finished call was recognised in ${place.root}.`);
  if (place.traces("overlaps").length > 0) faults.add("overlapping writers");
  if (place.traces("pids").some((pid) => identifyProcess(Number(pid)))) faults.add("surviving processes");
  return [landed, faults];
}

/** Runs goals, graphs, scripts and reruns in turn until `count` blows have landed. */
export async function storm(directory: string, options: Storm): Promise<Tally[]> {
  const names = Object.keys(WORKS) as WorkName[];
  const violations = new Map<Fault, number>();
  let [trials, runs] = [0, 0];
  for (; trials < options.count || runs < names.length; runs++) {
    const name = names[runs % names.length] ?? "goal";
    const base = join(directory, `${name}-${options.seed}-${runs}`);
    const home = join(options.home ?? base, "home");
    const place = new Place(base, home, WORKS[name].files);
    const [landed, faults] = await weather(place, WORKS[name], options, seeded(options.seed * 10_000 + runs));
    trials += landed;
    for (const fault of faults) violations.set(fault, (violations.get(fault) ?? 0) + 1);
    if (faults.size > 0) console.error(`${base}: ${[...faults].join(", ")}`);
    if (faults.size === 0 || options.home) rmSync(home, { recursive: true, force: true });
  }
  const trial = `${options.trial}, in ${runs} goals, graphs, scripts and reruns`;
  return FAULTS.map((fault) => ({ fault, trial, trials, violations: violations.get(fault) ?? 0 }));
}
