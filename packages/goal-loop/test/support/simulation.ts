import { driveGoal, initialGoal, transition } from "../../src/index.js";
import { CHECKS, CRASH, check, passes, SimulatedWorld } from "./simulated-world.js";

const PAUSE = Symbol("pause");
/** Far more than any history needs. */
const MOST_LOOKS = 5000;

/** One goal's life: driven, crashed and resumed until it succeeds or the user gives up. */
class History extends SimulatedWorld {
  host() {
    const signal = {
      throwIfAborted: () => {
        if (this.paused) throw PAUSE;
      },
    };
    return {
      signal,
      allowance: () => ({}),
      state: () => {
        check(this.looks++ < MOST_LOOKS, "it never stops");
        return this.state;
      },
      record: (event) => {
        if (event.reason === "nothing-changed") this.books.earned = true;
        this.append(event);
        this.maybeCrash();
      },
      turn: (ref, allowance) => this.step(ref, () => this.turn(Number(ref.step.slice("turn-".length)), allowance)),
      checks: (ref) => this.step(ref, () => this.checks()),
      judge: (ref, allowance) => this.step(ref, () => this.judge(allowance)),
      accept: (ref, _claim, passed) =>
        this.step(ref, () => {
          if (this.acts(0.2)) this.version = this.upTo(2) * 3 + 6 * ++this.latest;
          this.acceptedAt = this.version;
          return { current: passed.files.after === `v${this.version}` };
        }),
      wait: (ref, until) =>
        this.step(ref, () => {
          if (!this.paused) this.now = Math.max(this.now, until);
          return !this.paused;
        }),
    };
  }

  /** Loses what was not synced, and folds the rest anew. */
  crash() {
    this.seen.add("crash");
    this.paused = false;
    const lost = this.events.splice(this.durable + this.upTo(this.events.length - this.durable + 1) - 1);
    if (lost.length > 0) this.seen.add("lost events");
    this.state = this.events.reduce(this.machine.transition, initialGoal(this.rules));
    if (!this.state.outcome && this.acts(0.2)) this.send();
  }

  resume(blocked: boolean) {
    this.paused = false;
    if (this.chance(0.3)) this.version = this.upTo(6);
    if (this.chance(0.5)) {
      const raised = Object.entries(this.limits).map(([name, value]) => [name, value && value * 2]);
      this.rejectionsLeft += this.limits.maxRejections;
      this.limits = Object.fromEntries(raised);
      this.command({ type: "goal.amended", amendment: { limits: this.limits } });
    }
    if (blocked && this.chance(0.5)) this.send();
    this.command({ type: "goal.resumed" });
    Object.assign(this.books, { failures: 0, idle: 0 });
    this.rejectionsLeft = Math.max(1, this.rejectionsLeft);
  }

  async live() {
    const host = this.host();
    for (;;) {
      const outcome = await this.machine.driveGoal(host).catch((error) => {
        if (error !== CRASH && error !== PAUSE) throw error;
        return error;
      });
      if (outcome === CRASH) {
        this.crash();
        continue;
      }
      this.durable = this.events.length;
      this.seen.add(outcome === PAUSE ? "pause" : outcome.reason);
      if (outcome.status === "succeeded") return this.auditSuccess(host);
      if (outcome !== PAUSE && !this.acts(0.6)) return this.auditMessages();
      this.forced = this.chance(0.03);
      if (this.forced) this.command({ type: "goal.forced", to: "succeeded", reason: "Enough." });
      else this.resume(outcome.status === "blocked");
    }
  }

  async auditSuccess(host) {
    const { outcome } = this.state;
    check((outcome.reason === "forced") === this.forced, "the record does not say whether it was forced");
    if (!this.forced) {
      const version = this.acceptedAt;
      check(this.claimed, "success without a claim");
      check(
        this.checked === version && CHECKS.every((name) => passes(version, name)),
        "success without passing checks",
      );
      check(!this.rules.judge || this.approved === version, "success without the judge's yes");
      check(
        this.state.inbox.length === 0 || /No turn was left/.test(outcome.message),
        "a message was dropped silently",
      );
    }
    this.auditMessages();
    const late = [{ type: "goal.resumed" }, { type: "goal.message", text: "late" }, { type: "goal.nudged" }];
    for (const event of [...late, this.events[this.upTo(this.events.length) - 1]]) this.append(event);
    this.append({ type: "goal.forced", to: "blocked", reason: "Late." });
    const { length } = this.events;
    check(this.state.outcome === outcome, "a terminal goal was revived");
    check(
      (await this.machine.driveGoal(host)) === outcome && this.events.length === length,
      "a terminal goal was driven",
    );
  }

  auditMessages() {
    const { inbox, turn, pending } = this.state;
    const unread = new Set([...inbox, ...(pending ? (turn?.messages ?? []) : [])].map(({ text }) => text));
    for (const [text, turns] of this.messages) {
      check(turns.size === 1 || (turns.size === 0 && unread.has(text)), "a message not in exactly one turn");
      check(turns.size === 0 || !inbox.some((message) => message.text === text), "a message not in exactly one turn");
      if (turns.size === 1) this.seen.add("message");
    }
  }
}

/** Counts the histories in which each thing happened. Throws, with the seed, at the first broken rule. */
export async function simulate(histories: number, planted = {}) {
  const counts = {};
  for (let seed = 1; seed <= histories; seed++) {
    const history = new History(seed, { transition, driveGoal, ...planted });
    await history.live().catch((cause) => {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    });
    for (const thing of history.seen) counts[thing] = (counts[thing] ?? 0) + 1;
  }
  return counts;
}
