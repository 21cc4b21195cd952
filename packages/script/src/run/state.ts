import {
  type Approvals,
  isFinal,
  type RunContext,
  type RunEvent,
  type RunState,
  reduceApprovals,
  totalTokens,
  type Verified,
  withdrawApprovals,
} from "@dogged/core";
import { digest } from "../replay/keys.js";
import type { EventOf, ScriptEvent, ScriptInput } from "./events.js";
import { type Mailbox, reduceMail } from "./mailbox.js";

/** One go at a call. A call that misses gets another. */
export interface Execution extends Omit<EventOf<"script.began">, "call" | "label"> {
  readonly number: number;
  readonly epoch: number;
  readonly beganAt: number;
  /** Its place among the run's outcomes. Absent until it has one. */
  order?: number;
  /** What the run had spent by then. */
  tokens?: number;
  /** It failed, and a `retry` around it went on to succeed. */
  overcome?: boolean;
}

export interface CallRecord extends EventOf<"script.called"> {
  /** The latest. */
  execution?: Execution;
  /** The call that an edit put in its place. */
  replacedBy?: string;
}

export interface ScriptData {
  readonly file: string;
  readonly versions: (EventOf<"script.loaded"> & { readonly at: number })[];
  /** Rises whenever the script may leave its recorded path: on an edit, a retry of failures, or a miss. */
  epoch: number;
  /** Failed outcomes up to this order are not replayed. */
  retryUpTo: number;
  outcomes: number;
  tokens: number;
  readonly calls: Record<string, CallRecord>;
  /** What its writing calls were seen to do to the workspace. */
  readonly changes: { readonly call: string; readonly before: string; readonly after: string }[];
  /** Every file that a call has named as an input, and the last change to those that no snapshot covers. */
  readonly inputs: string[];
  readonly wrote: Record<string, { readonly call: string; readonly hash: string }>;
  misses: Record<string, Omit<EventOf<"script.missed">, "diverges">>;
  failures: Record<string, EventOf<"script.failed">>;
  drift: string[];
  readonly phases: { readonly name: string; readonly startedAt: number; endedAt?: number }[];
  /** How often each line was logged, by its hash. */
  readonly logged: Record<string, number>;
  vars: Record<string, unknown>;
  result?: unknown;
  readonly approvals: Approvals;
  readonly mailbox: Mailbox;
}

export type ScriptRun = RunContext<ScriptInput, ScriptData, ScriptEvent>;

/** The id of an execution's own step. Its other steps add `~` and a name. */
export function stepOf(call: string, { number }: Execution): string {
  return number === 1 ? call : `${call}_${number}`;
}

export function outcomeStepOf(call: string, execution: Execution): string {
  return `${stepOf(call, execution)}~outcome`;
}

export function isOutcomeStep(step: string): boolean {
  return step.endsWith("~outcome");
}

export function callOfStep(step: string): string {
  return step.split(/[_~]/, 1)[0] ?? step;
}

/** The checks of the calls that still stand: none that was made anew, or that an edit has replaced. */
export function verifiedIn({ verified, data }: Readonly<RunState<ScriptData>>): Verified[] {
  return verified.filter(({ step }) => {
    const { call = "", execution, replacedBy } = data.calls[callOfStep(step)] ?? {};
    return execution && !replacedBy && stepOf(call, execution) === step;
  });
}

export function initial({ file }: ScriptInput): ScriptData {
  return {
    ...{
      file,
      versions: [],
      epoch: 0,
      retryUpTo: 0,
      outcomes: 0,
      tokens: 0,
      calls: {},
      changes: [],
      inputs: [],
      wrote: {},
    },
    ...{ misses: {}, failures: {}, drift: [], phases: [], logged: {}, vars: {}, approvals: [] },
    mailbox: { questions: [], unasked: [] },
  };
}

/** Failures that still stand are put back as the script meets them again. */
function diverge(data: ScriptData): void {
  data.epoch++;
  data.misses = {};
  data.failures = {};
}

function closePhase({ phases }: ScriptData, at: number): void {
  const current = phases.at(-1);
  if (current) current.endedAt ??= at;
}

function noteMiss(data: ScriptData, { diverges, ...miss }: EventOf<"script.missed">): void {
  if (diverges) data.epoch++;
  const wronglyReplaced = data.calls[data.misses[miss.call]?.replaces ?? ""];
  if (wronglyReplaced && miss.reason === "new") delete wronglyReplaced.replacedBy;
  const replaced = data.calls[miss.replaces ?? ""];
  if (replaced) replaced.replacedBy = miss.call;
  delete data.failures[miss.replaces ?? miss.call];
  data.misses[miss.call] = miss;
}

function fieldsOf<Event extends ScriptEvent>({ type: _type, ...fields }: Event): Omit<Event, "type"> {
  return fields;
}

export function reduce(data: ScriptData, event: ScriptEvent, at: number): ScriptData {
  switch (event.type) {
    case "script.loaded":
      if (data.versions.length > 0) diverge(data);
      data.versions.push({ ...fieldsOf(event), at });
      break;
    case "script.retried":
      diverge(data);
      data.retryUpTo = data.outcomes;
      break;
    case "script.drifted":
      data.drift = event.paths;
      break;
    case "script.called":
      data.calls[event.call] = fieldsOf(event);
      break;
    case "script.began": {
      const { call, label: _label, ...facts } = fieldsOf(event);
      const record = data.calls[call];
      const number = (record?.execution?.number ?? 0) + 1;
      if (record) record.execution = { ...facts, number, epoch: data.epoch, beganAt: at };
      data.inputs.push(...Object.keys(event.inputs ?? {}).filter((path) => !data.inputs.includes(path)));
      break;
    }
    case "script.wrote":
      for (const [path, hash] of Object.entries(event.inputs)) data.wrote[path] = { call: event.call, hash };
      break;
    case "script.missed":
      noteMiss(data, fieldsOf(event));
      break;
    case "script.failed":
      data.failures[event.call] = fieldsOf(event);
      break;
    case "script.overcame":
      for (const call of event.calls) {
        delete data.failures[call];
        const execution = data.calls[call]?.execution;
        if (execution) execution.overcome = true;
      }
      break;
    case "script.phase":
      closePhase(data, at);
      data.phases.push({ name: event.name, startedAt: at });
      break;
    case "script.log": {
      const hash = digest(event.text);
      data.logged[hash] = (data.logged[hash] ?? 0) + 1;
      break;
    }
    case "script.vars":
      data.vars = event.vars;
      break;
    case "script.result":
      data.result = event.result;
      break;
    case "approval.requested":
    case "approval.decided":
      reduceApprovals(data.approvals, event, at);
      break;
    default:
      reduceMail(data.mailbox, event);
  }
  return data;
}

export function observe(data: ScriptData, event: RunEvent, at: number): ScriptData {
  if (event.type === "run.stopped" && isFinal(event.status)) {
    closePhase(data, at);
    withdrawApprovals(data.approvals, at, () => true);
    for (const question of data.mailbox.questions) question.open = false;
  }
  if (event.type !== "step.changed" && event.type !== "step.finished") return data;
  const { step } = event;
  const call = callOfStep(step);
  const execution = data.calls[call]?.execution;
  if (event.type === "step.changed") {
    if (execution?.writes && !event.late) data.changes.push({ call, before: event.before, after: event.after });
    return data;
  }
  if (event.usage) data.tokens += totalTokens(event.usage);
  if (execution && step === outcomeStepOf(call, execution)) {
    execution.order = ++data.outcomes;
    execution.tokens = data.tokens;
  }
  return data;
}
