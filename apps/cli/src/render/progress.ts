import {
  clip,
  type Dogged,
  describeEvent,
  formatDuration,
  type JournalEvent,
  type RunUpdate,
  type Style,
  totalTokens,
} from "@dogged/sdk";
import { inert, isTerminal, paint } from "../output.js";

type Host = Dogged["runtime"]["host"];

interface LiveStep {
  readonly label: string;
  readonly startedAt: number;
  doing: string;
  /** What the agent is saying, until it is masked and shown. */
  words: string;
}

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MOST_LIVE_STEPS = 6;

export function styleOfLine(line: string): Style | undefined {
  if (/^(claim rejected|check failed:|restored |warning|the checks changed)|^\S+( \d+)? failed\b/.test(line))
    return "yellow";
  return /^(claim accepted|check passed:|the judge agrees)/.test(line) ? "green" : undefined;
}

export const clockTime = (at: number | string): string => new Date(at).toTimeString().slice(0, 8);

/** Prints a line for each thing that happens. In a terminal, live lines below them show the steps at work. */
export class Progress {
  private readonly out: NodeJS.WriteStream;
  private readonly steps = new Map<string, LiveStep>();
  private readonly tokens = new Map<string, number>();
  private finishedTokens = 0;
  private redact = (text: string): string => text;
  private timer: NodeJS.Timeout | undefined;
  private liveLines = 0;
  private frame = 0;

  constructor(out: NodeJS.WriteStream) {
    this.out = out;
  }

  update(update: RunUpdate, host: Host): void {
    this.redact = host.redact;
    if (update.type === "event") {
      const { run, event } = update;
      if (!run.parent) this.finishedTokens = totalTokens(run.usage);
      // A step that was adopted has no event of its own.
      for (const step of event.type === "run.resumed" ? Object.values(run.open) : []) {
        this.line(event.at, run, `taking up ${step.label ?? step.step} where it was`);
        this.track(run.id, { ...step, type: "step.started", at: step.startedAt });
      }
      this.event(host, run, event);
      return;
    }
    const key = `${update.runId} ${update.step}`;
    const { activity } = update;
    const step = this.steps.get(key);
    if (activity.type === "queued")
      this.line(Date.now(), { id: update.runId }, `${update.step} waits for one of ${activity.cap} worker slots`);
    if (!step) return;
    if (activity.type === "usage") this.tokens.set(key, (this.tokens.get(key) ?? 0) + totalTokens(activity.usage));
    else if (activity.type === "tool-started")
      Object.assign(step, { doing: `${activity.name} ${activity.detail}`, words: "" });
    else if (activity.type === "notice" || activity.type === "whereabouts")
      Object.assign(step, { doing: activity.text, words: "" });
    else if (activity.type === "text") step.words = (step.words + activity.text.slice(-2000)).slice(-2000);
  }

  /** Shows what happens from now on in a run that another process drives. */
  async follow(dogged: Dogged, id: string, signal: AbortSignal): Promise<void> {
    const since = Date.now();
    const run = await dogged.runtime.state(id);
    for (const step of Object.values(run.open)) this.track(id, { ...step, type: "step.started", at: step.startedAt });
    for await (const { event } of dogged.runtime.events(id, { follow: true, signal })) {
      if (event.at >= since) this.event(dogged.runtime.host, run, event);
    }
  }

  say(line: string): void {
    this.aside(() => this.out.write(`${inert(line)}\n`));
  }

  /** Lets `print` write without the live lines getting in its way. */
  aside(print: () => void): void {
    if (this.liveLines > 0) this.out.write(`\x1b[${this.liveLines}A\x1b[J`);
    this.liveLines = 0;
    print();
  }

  close(): void {
    this.steps.clear();
    this.aside(() => clearInterval(this.timer));
    this.timer = undefined;
  }

  private event(host: Host, run: { id: string; kind: string }, event: JournalEvent): void {
    for (const line of describeEvent(host, run, event)) this.line(event.at, run, line);
    this.track(run.id, event);
  }

  private line(at: number, { id }: { id: string }, text: string): void {
    const inner = id.includes("+") ? `[${id.slice(id.indexOf("+") + 1).replace(/\.[\da-f]{12}\b/g, "")}] ` : "";
    const { out } = this;
    const stamp = paint("dim", `${clockTime(at)} ${inner}`, out);
    this.aside(() => out.write(`${stamp}${paint(styleOfLine(text), text, out)}\n`));
  }

  private track(runId: string, { type, step, label, at }: JournalEvent): void {
    if (!isTerminal(this.out)) return;
    const key = `${runId} ${step}`;
    if (type === "step.started") {
      this.steps.set(key, { label: String(label ?? step), startedAt: at, doing: "", words: "" });
      this.timer ??= setInterval(() => this.draw(), 100).unref();
    } else if (type === "step.finished") {
      this.steps.delete(key);
      this.tokens.delete(key);
    }
  }

  private draw(): void {
    const { out } = this;
    const tokens = [...this.tokens.values()].reduce((sum, count) => sum + count, this.finishedTokens);
    const spinner = SPINNER[this.frame++ % SPINNER.length];
    const lines: string[] = [];
    for (const { label, startedAt, doing, words } of this.steps.values()) {
      if (lines.length === MOST_LIVE_STEPS) break;
      // The last word may be half of a secret, which cannot be known for one yet.
      const said = this.redact(words).replace(/\S*$/, "").trim().split("\n").at(-1);
      const elapsed = formatDuration(Math.floor((Date.now() - startedAt) / 1000) * 1000);
      const facts = [label, elapsed, lines.length === 0 && tokens > 0 && `${tokens.toLocaleString("en")} tokens`];
      lines.push(`${spinner} ${[...facts, said || this.redact(doing)].filter(Boolean).join(" · ")}`);
    }
    if (this.steps.size > lines.length) lines.push(`  and ${this.steps.size - lines.length} more`);
    // Wrapping is off for these lines, so that they can be counted whatever their width.
    const fitted = lines.map((line) => `${paint("cyan", clip(line, 400).replace(/\s+/g, " "), out)}\n`);
    this.aside(() => out.write(`\x1b[?7l${fitted.join("")}\x1b[?7h`));
    this.liveLines = lines.length;
  }
}
