import { setTimeout } from "node:timers/promises";
import type { Dogged } from "@dogged/sdk";
import { writeFiles } from "@dogged/testkit";
import { audit, type Fault } from "./backlog-audit.js";
import { BacklogPlace, journalSize, openSteps } from "./backlog-place.js";
import { ANSWER, BRANCH, CHECK } from "./backlog-work.js";
import { descendantsOf, signalAll } from "./processes.js";
import { pick, seeded } from "./seeded.js";
import { type Blow, kill, killWithKeeper } from "./storm-blows.js";
import type { Started } from "./storm-place.js";

/** Kills the runner, and those of the processes below it that `isMeant`. All are stopped first, so none sees another die. */
function killWith(isMeant: (pid: number, agents: readonly string[]) => boolean): Blow {
  return async ({ child }, place) => {
    if (!child.kill("SIGSTOP") || child.pid === undefined) return;
    const agents = place.traces("pids");
    const meant = descendantsOf(child.pid).filter((pid) => isMeant(pid, agents));
    signalAll(meant, "SIGSTOP");
    signalAll(meant, "SIGKILL");
    child.kill("SIGKILL");
  };
}

const killWithAgents = killWith((pid, agents) => agents.includes(String(pid)));
/** Its keeper, its agents, its checks and git. */
const killWithAll = killWith(() => true);

/** A kill comes once the journal has grown by up to so much, so a slow machine meets the same steps as a fast one. */
const MOST_BYTES = 9000;
const LATEST_MS = 60;
const MOST_KILLS = 60;
/** Runners that end by themselves. One may only ask the question, or collect a failure that a kill has caused. */
const MOST_ENDINGS = 5;

export interface Night {
  /** For each kill, the steps that it cut off. */
  readonly kills: readonly (readonly string[])[];
  readonly faults: ReadonlySet<Fault>;
}

const isAtWork = ({ child }: Started): boolean => child.exitCode === null && child.signalCode === null;

async function untilJournalHas(bytes: number, dogged: Dogged, runner: Started): Promise<void> {
  while (isAtWork(runner) && journalSize(dogged) < bytes) await setTimeout(10);
}

/** Drives one backlog to its end through kills. With an even seed, they are of the runner alone. */
export async function killBacklog(directory: string, seed: number): Promise<Night> {
  const random = seeded(seed);
  const place = new BacklogPlace(directory);
  const dogged = await place.open();
  const sparesAgents = seed % 2 === 0;
  const blows = sparesAgents ? [kill] : [kill, kill, killWithKeeper, killWithAgents, killWithAll];
  const parallel = [1, 4, 8, 2, 4][seed % 5] ?? 1;
  const command = [
    ...["backlog", "tasks.md", "--check", CHECK, "--branch", BRANCH, "--parallel", String(parallel)],
    ...["--agent-cmd", ". ./agent.sh", "--max-failures", "100"],
  ];
  const kills: string[][] = [];
  for (let endings = 0, round = 1; endings < MOST_ENDINGS; round++) {
    const carryOn = pick(random, [command, ["resume", "r"]]) ?? command;
    const exists = round > 1 && (await openSteps(dogged)) !== undefined;
    // If the cheat died with its keeper, a person is asked. A plain resume would be their word that it stays.
    const isAsked = exists && (await dogged.status({ id: "r" })).reason === "unsettled-changes";
    const due = journalSize(dogged) + random() * MOST_BYTES;
    const runner = place.start(isAsked ? ["resume", "r", "--undo"] : exists ? carryOn : [...command, "--id", "r"]);
    const blow = kills.length < MOST_KILLS ? pick(random, blows) : undefined;
    if (blow) {
      await untilJournalHas(due, dogged, runner);
      await setTimeout(random() * LATEST_MS);
      if (isAtWork(runner)) await blow(runner, place);
    }
    const { code, output } = await runner.ended;
    writeFiles(place.stage, { [`output-${round}`]: `${code}\n${output}` });
    if (code === 0) break;
    if (code === null) kills.push((await openSteps(dogged)) ?? []);
    else endings++;
    const { questions = [] } = code === null ? {} : (await dogged.status({ id: "r" })).overview;
    // Unlike `dogged send`, this starts no runner in the background, which no kill would reach.
    for (const { node } of questions) await dogged.runtime.command("r", { type: "send", node, text: ANSWER });
  }
  return { kills, faults: await audit(place, dogged, sparesAgents) };
}
