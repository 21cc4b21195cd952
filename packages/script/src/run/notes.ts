import { isDeepStrictEqual } from "node:util";
import { clip } from "@dogged/core";
import { digest } from "../replay/keys.js";
import { asRecorded, toJson } from "../script/json.js";
import type { ScriptRun } from "./state.js";

const LONGEST_LINE = 10_000;
const LONGEST_PHASE = 200;
const LARGEST_VARS = 256 * 1024;

function increment(counts: Map<string, number>, key: string): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}

/** What a script notes down: phases, log lines, `vars` and its result. The nth time it says something is recorded once. */
export class ScriptNotes {
  readonly vars: Record<string, unknown>;
  hasResult = false;
  private readonly run: ScriptRun;
  private readonly lines = new Map<string, number>();
  private readonly entered = new Map<string, number>();
  private readonly enteredBefore = new Map<string, number>();
  private current: string | undefined;
  private savedVars: string | undefined;

  constructor(run: ScriptRun) {
    const { vars, phases } = run.state.data;
    this.run = run;
    this.vars = structuredClone(vars);
    this.savedVars = JSON.stringify(vars);
    for (const { name } of phases) increment(this.enteredBefore, name);
  }

  phase(given: string): void {
    const name = clip(this.run.host.redact(given), LONGEST_PHASE);
    if (name === this.current) return;
    this.current = name;
    const isNew = increment(this.entered, name) > (this.enteredBefore.get(name) ?? 0);
    if (isNew) this.run.record({ type: "script.phase", name });
  }

  log(line: string): void {
    const text = clip(this.run.host.redact(line), LONGEST_LINE);
    const hash = digest(text);
    const isNew = increment(this.lines, hash) > (this.run.state.data.logged[hash] ?? 0);
    if (isNew) this.run.record({ type: "script.log", text });
  }

  setResult(given: unknown): void {
    const result = asRecorded("The result", given);
    this.hasResult = true;
    if (!isDeepStrictEqual(result, this.run.state.data.result)) this.run.record({ type: "script.result", result });
  }

  /** Throws if they are not JSON, or too large. */
  saveVars(): void {
    const text = toJson("ctx.vars", this.vars, LARGEST_VARS) ?? "{}";
    if (text !== this.savedVars) this.run.record({ type: "script.vars", vars: JSON.parse(text) });
    this.savedVars = text;
  }
}
