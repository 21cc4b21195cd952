import type { RunView } from "@dogged/core";
import { until, writeFiles } from "@dogged/testkit";
import { ACTIONS, mergeByHand } from "./person-actions.js";
import { Audit, isAsking } from "./person-audit.js";
import { type Choice, choose } from "./person-commands.js";
import type { PersonPlace } from "./person-place.js";
import { awaitMoment, type Command, hasEnded, STOPS, type StopName } from "./person-stops.js";
import { AGENTS, OTHER_GOAL, type Work } from "./person-work.js";
import { below, pick, type Random } from "./seeded.js";

export const BY_BUDGET = "a budget, between steps";
export const BY_ITSELF = "an end or a question";

/** Counts one thing that has really happened. */
export type Count = (group: "stops" | "actions" | "commands" | "met with", what: string) => void;

/** The command that the next stop strikes. Without `args`, the suspended one goes on. */
interface Next {
  readonly args?: readonly string[];
  readonly choice?: Choice;
  /** The run that it makes. */
  readonly id?: string;
}

const MOST_TRIALS = 6;
const MOST_CALM_COMMANDS = 10;
const MOST_ACTIONS = 4;
const REFUSALS: readonly unknown[] = [2, 4];
/** The stops that leave the most in doubt come twice as often. */
const PLANS: readonly (StopName | typeof BY_BUDGET)[] = [
  ...(Object.keys(STOPS) as StopName[]),
  "runner and keeper killed",
  "runner, keeper and agent killed",
  "runner suspended",
  BY_BUDGET,
];

/** One run from its start to its end. A trial is one stop, what the person then does, and how the run is carried on. */
export class Trials {
  readonly audit: Audit;
  count = 0;
  private readonly place: PersonPlace;
  private readonly work: Work;
  private readonly random: Random;
  private readonly tally: Count;
  private id = "r";
  private serial = 0;
  private command: Command | undefined;
  /** What the last command printed, if it ended with conflicts. */
  private conflicts: string | undefined;
  private isApplied = false;

  constructor(place: PersonPlace, work: Work, random: Random, tally: Count) {
    this.place = place;
    this.work = work;
    this.random = random;
    this.tally = tally;
    this.audit = new Audit(place);
    for (const name of AGENTS.filter(() => random() < 0.4))
      writeFiles(place.stage, { [`tamper/${name}`]: random() < 0.7 ? "test/one.test.txt" : `test/${name}.test.txt` });
  }

  async run(): Promise<void> {
    const { place, audit } = this;
    let next: Next | undefined = { args: [...this.work.args(place.stage), "--id", this.id] };
    try {
      for (let commands = 0; next && commands < MOST_TRIALS + MOST_CALM_COMMANDS; commands++) {
        const isTrial = this.count < MOST_TRIALS;
        const stop = await this.drive(next, isTrial ? pick(this.random, PLANS) : undefined);
        await this.look();
        if (isTrial) this.act(stop);
        next = this.command && !hasEnded(this.command) ? {} : await this.carryOn(!isTrial);
      }
    } finally {
      this.command?.child.kill("SIGKILL");
    }
    const view = await place.view(this.id);
    if (next) audit.report("runs that could not be finished", `${this.id} is ${view?.status}`);
    if (view) await place.start(["status", this.id]).ended;
    await audit.check(view, "end");
  }

  /** Gives the stop that really came about. */
  private async drive(next: Next, plan: (typeof PLANS)[number] | undefined): Promise<string> {
    const { place, random } = this;
    place.openGates(0);
    const command = await this.begin(next, plan === BY_BUDGET);
    const isStruck = plan !== undefined && plan !== BY_BUDGET && (await awaitMoment(command, place, random));
    if (!isStruck) place.openGates("all");
    const landed = isStruck && (await STOPS[plan](command, place));
    if (!landed || hasEnded(command)) {
      const { code, output } = await command.ended;
      this.conflicts = code === 3 && /Merge each (of these )?files? by hand/.test(output) ? output : undefined;
      if (command.child.spawnargs.includes("apply")) this.isApplied = code === 0;
      if (this.conflicts) this.tally("met with", "conflicts");
    }
    await until(() => place.isQuiet());
    const view = await place.view(command.id);
    if (view) this.id = command.id;
    if (next.choice && !REFUSALS.includes(command.child.exitCode)) this.tally("commands", next.choice);
    if (isAsking(view)) this.tally("met with", "questions");
    return landed ? plan : view?.status === "budget-limited" ? BY_BUDGET : BY_ITSELF;
  }

  private async begin({ args, id = this.id, choice }: Next, hasBudget: boolean): Promise<Command> {
    const { place } = this;
    if (args) {
      const view = await place.view(id);
      const budget = args[0] === "apply" ? [] : ["--max-calls", String(hasBudget ? (view?.calls ?? 0) + 1 : 1000)];
      this.audit.allowUndo(choice === "resume --undo" ? (view?.message ?? "") : "");
      this.command = { ...place.start([...args, ...budget]), id };
    } else this.command?.child.kill("SIGCONT");
    if (!this.command) throw new Error("There is no suspended command.");
    return this.command;
  }

  private async look(): Promise<RunView | undefined> {
    const view = await this.place.view(this.id);
    await this.audit.check(view);
    return view;
  }

  private act(stop: string): void {
    const { place, random } = this;
    this.count++;
    this.tally("stops", stop);
    place.transcript.push(`(stopped by: ${stop})`);
    this.audit.byPerson(() => {
      for (let left = 1 + below(random, MOST_ACTIONS), tries = 0; left > 0 && tries < 20; tries++) {
        const [name, action] = pick(random, Object.entries(ACTIONS)) ?? [];
        const word = `person-${++this.serial}`;
        const done = action?.({ place, random, word });
        if (!name || done === undefined) continue;
        left--;
        this.tally("actions", name);
        place.transcript.push(`${word}: ${name}: ${done}`);
      }
    });
  }

  /** Runs a command that nothing disturbs. */
  private async give(choice: Choice, args: readonly string[]): Promise<void> {
    this.audit.allowUndo("");
    this.place.openGates("all");
    const { code } = await this.place.start(args).ended;
    if (!REFUSALS.includes(code)) this.tally("commands", choice);
    await this.look();
  }

  private async carryOn(isCalm: boolean): Promise<Next | undefined> {
    const { place, audit, work, random, id, conflicts, isApplied } = this;
    const view = await place.view(id);
    const choice = view && choose({ view, work, hasConflicts: conflicts !== undefined, isApplied, isCalm }, random);
    if (!view || !choice) return undefined;
    switch (choice) {
      case "clear":
        audit.allowClear(view);
        await this.give(choice, ["clear", id]);
        return this.carryOn(isCalm);
      case "cancel":
        this.conflicts = undefined;
        await this.give(choice, ["cancel", id]);
        return this.carryOn(isCalm);
      case "a new goal":
        await this.give(choice, [...OTHER_GOAL, "--id", `other-${++this.serial}`]);
        return this.carryOn(isCalm);
      case "pause, then resume":
        await this.give(choice, ["pause", id]);
        return { args: ["resume", id] };
      case "rerun --rollback": {
        const child = `r${++this.serial}`;
        const from = ["--from", "a", "--accept-drift", "**"].slice(random() < 0.5 ? 0 : 2);
        this.isApplied = false;
        return { choice, id: child, args: ["rerun", id, "--rollback", ...from, "--id", child] };
      }
      case "merge by hand, then resume":
      case "merge by hand, then apply": {
        const isApply = choice.endsWith("apply");
        audit.byPerson(() => mergeByHand(place, conflicts ?? "", isApply ? place.root : (view.worktree ?? place.root)));
        return { choice, args: [isApply ? "apply" : "resume", id] };
      }
      default:
        return { choice, args: [...choice.split(" "), id] };
    }
  }
}
