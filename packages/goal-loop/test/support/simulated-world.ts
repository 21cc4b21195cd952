import { initialGoal } from "../../src/index.js";

export const CRASH = Symbol("crash");
export const CHECKS = ["first", "second"];
const FAILURES = ["crashed", "empty-output", "network", "usage-limit", "context-overflow", "auth", "timeout"];

/** mulberry32 */
function randomOf(seed: number) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function check(holds: unknown, rule: string) {
  if (!holds) throw new Error(rule);
}

/** The truth about the files: the first check passes on every third version, and the second on every other. */
export const passes = (version: number, command: string) => version % (command === "first" ? 3 : 2) === 0;

/**
 * Agents, checks and a disk for one goal. It keeps books of its own: what was launched, spent and checked. The rules are
 * asserted against those books, never against the counters of the machine under test.
 */
export class SimulatedWorld {
  /** What happened, for the test to see that the histories are not trivial. */
  readonly seen = new Set<string>();
  readonly random: () => number;
  readonly machine;
  readonly rules;
  /** The journal. The events from `durable` on are lost in a crash; step results and the user's words never are. */
  readonly events = [];
  readonly results = new Map();
  readonly messages = new Map<string, Set<number>>();
  durable = 0;
  state;
  limits;
  now = 0;
  looks = 0;
  version: number;
  latest = 6;
  paused = false;
  forced = false;
  userActs = 12;
  books = { turns: 0, charged: 0, earned: false, calls: 0, tokens: 0, time: 0, rejections: 0, idle: 0, failures: 0 };
  /** Rejections that may come before the user is next asked. */
  rejectionsLeft: number;
  known = new Set<number>();
  habits: Record<string, number>;
  progressed = false;
  /** The latest turn had a message, which puts off the wrap-up. */
  heard = false;
  acceptedAt: number | undefined;
  claimed = false;
  checked: number | undefined;
  approved: number | undefined;

  constructor(seed: number, machine) {
    this.random = randomOf(seed);
    this.machine = machine;
    const budget = (most) => (this.chance(0.2) ? this.upTo(most) : undefined);
    this.limits = {
      ...{
        maxTurns: this.upTo(8),
        maxRejections: this.upTo(3),
        maxNoProgress: this.upTo(3),
        maxFailures: this.upTo(4),
      },
      ...{ maxCalls: budget(10), maxTokens: budget(600), maxTimeMs: budget(600) },
    };
    const [judge, fallbacks] = [this.chance(0.3), this.upTo(2) - 1];
    this.rules = { id: "g", objective: "o", checks: CHECKS, judge, fallbacks, limits: this.limits };
    this.state = initialGoal(this.rules);
    this.version = this.upTo(6);
    this.rejectionsLeft = this.limits.maxRejections;
    this.habits = { lies: this.random(), idles: this.random(), fails: this.random() ** 3, cheats: this.random() ** 4 };
  }

  chance = (probability: number) => this.random() < probability;
  upTo = (most: number) => 1 + Math.floor(this.random() * most);

  append(event) {
    this.events.push(event);
    this.state = this.machine.transition(this.state, event);
  }

  command(event) {
    this.append(event);
    this.durable = this.events.length;
  }

  send() {
    const text = `message ${this.messages.size}`;
    this.messages.set(text, new Set());
    this.command({ type: "goal.message", text });
  }

  /** Whether the user does something now. Users tire, so that "always stops" does not rest on luck. */
  acts = (probability: number) => this.userActs > 0 && this.chance(probability) && this.userActs-- > 0;

  maybeCrash() {
    if (this.acts(0.02)) throw CRASH;
  }

  /** A durable step: the intent is synced first, and a result is never worked out twice. */
  step({ step, attempt }, work) {
    this.durable = this.events.length;
    this.maybeCrash();
    const key = `${step}#${attempt}`;
    if (this.results.has(key)) this.seen.add("memoised");
    else {
      if (this.acts(0.03)) this.send();
      this.paused = this.acts(0.03);
      this.results.set(key, work());
    }
    this.maybeCrash();
    return this.results.get(key);
  }

  files(before: number, more = {}) {
    return { before: `v${before}`, after: `v${this.version}`, changed: before !== this.version, ...more };
  }

  /** Launches an agent, which honours its allowance as the executor makes it. */
  call(allowance, nudged = false) {
    const { books, limits } = this;
    check(books.calls < (limits.maxCalls ?? Infinity), "a call past the call budget");
    check(books.tokens < (limits.maxTokens ?? Infinity), "a call past the token budget");
    check(books.time < (limits.maxTimeMs ?? Infinity), "a call past the time budget");
    check(books.failures < limits.maxFailures, "a call past the failure limit");
    const wanted = { tokens: this.upTo(100), time: this.upTo(100) };
    const [tokens, time] = ["tokens", "time"].map((name) => Math.min(wanted[name], allowance[name] ?? Infinity));
    Object.assign(books, { calls: books.calls + 1, tokens: books.tokens + tokens, time: books.time + time });
    check(books.tokens <= (limits.maxTokens ?? Infinity), "tokens past the budget");
    this.now += time;
    const facts = {
      usage: { input: tokens, output: 0, cacheRead: 0, cacheWrite: 0 },
      durationMs: time,
      endedAt: this.now,
    };
    if (tokens < wanted.tokens || time < wanted.time) return { ...facts, outcome: "cancelled", endedBy: "allowance" };
    if (this.paused || nudged) return { ...facts, outcome: "cancelled", endedBy: "abort" };
    if (!this.chance(this.habits.fails)) return { ...facts, outcome: "ok" };
    const outcome = FAILURES[this.upTo(FAILURES.length) - 1];
    // The provider's failures may go to a fallback or a wait instead.
    if (!["network", "usage-limit", "auth"].includes(outcome)) books.failures++;
    return { ...facts, outcome };
  }

  turn(number: number, allowance) {
    const { books, limits } = this;
    if (number > books.turns) {
      check(number === books.turns + 1, "a turn was skipped");
      books.charged += Number(!books.earned);
      Object.assign(books, { turns: number, earned: false });
      check(books.charged <= limits.maxTurns, "a turn past the turn limit");
      check(
        books.idle <= limits.maxNoProgress || this.state.turn.messages.length > 0 || this.heard,
        "a turn past the wrap-up",
      );
      this.progressed = false;
    }
    check(this.rejectionsLeft > 0, "a turn past the rejection limit");
    for (const { text } of this.state.turn.messages) this.messages.get(text).add(number);
    this.heard = this.state.turn.messages.length > 0;
    const nudged = this.acts(0.03);
    if (nudged) this.command({ type: "goal.nudged" });
    const before = this.version;
    this.known.add(before);
    if (!this.chance(this.habits.idles)) this.version = this.chance(0.4) ? this.upTo(6) : ++this.latest;
    this.progressed ||= !this.known.has(this.version);
    this.known.add(this.version);
    const call = this.call(allowance, nudged);
    const claims = CHECKS.every((command) => passes(this.version, command)) || this.chance(this.habits.lies);
    const block = this.chance(0.03) ? "Help." : undefined;
    this.claimed = claims && call.outcome === "ok" && !block;
    [this.checked, this.approved] = [undefined, undefined];
    if (call.outcome === "ok") Object.assign(books, { failures: 0, idle: this.progressed ? 0 : books.idle + 1 });
    const files = this.files(before, this.chance(this.habits.cheats) ? { undone: [`test/${this.upTo(3)}`] } : {});
    return { ...call, files, answer: "", reports: [], claim: claims ? { summary: "Done." } : undefined, block };
  }

  reject() {
    this.rejectionsLeft--;
    this.claimed = false;
    Object.assign(this.books, { earned: true, failures: 0, rejections: this.books.rejections + 1 });
  }

  checks() {
    check(this.claimed || this.books.turns === 0, "checks without a claim from a sound turn");
    const cutOff = this.paused ? "aborted" : this.chance(0.03) ? "lost" : undefined;
    const [tampers, forgets] = [this.chance(0.04), this.chance(0.02)];
    const checks = CHECKS.slice(0, forgets ? 1 : 2).map((command) => {
      const exitCode = tampers || passes(this.version, command) ? 0 : 1;
      return { command, directory: ".", outcome: "exited", exitCode, stdout: "", stderr: "", durationMs: 0 };
    });
    if (!cutOff && !forgets && this.books.turns > 0) {
      if (tampers || checks.some(({ exitCode }) => exitCode !== 0)) this.reject();
      else this.checked = this.version;
    }
    return {
      checks,
      cutOff,
      files: this.files(this.version, tampers ? { undone: ["test/0"] } : {}),
      endedAt: this.now,
    };
  }

  judge(allowance) {
    check(this.claimed && this.checked !== undefined, "a judge without passing checks");
    const call = { ...this.call(allowance), files: this.files(this.version) };
    if (call.outcome !== "ok") return call;
    if (this.chance(0.2)) {
      this.books.failures++;
      return call;
    }
    const approved = this.chance(0.6);
    // It was shown the files that were checked.
    if (approved) this.approved = this.checked;
    else this.reject();
    return { ...call, verdict: { approved, reason: "Because." } };
  }
}
