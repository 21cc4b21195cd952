import { findingSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import { limitsSchema } from "./limits.js";
import { usageSchema } from "./usage.js";
import { verifiedSchema } from "./verified.js";

/** The version of a run's stored form. A later one is refused, never guessed at. */
export const RUN_FORMAT = 2;

/** A JSON value in the journal itself, or, when it is large, in the run's blobs. */
export const payloadSchema = z.object({ value: z.unknown().optional(), blob: z.string().optional() });
export type Payload = z.infer<typeof payloadSchema>;

export const errorDataSchema = z.object({ code: z.string(), message: z.string(), hint: z.string() });

export const outcomeSchema = z.object({
  status: z.enum([
    "succeeded",
    "failed",
    "cancelled",
    "superseded",
    "paused",
    "blocked",
    "awaiting-approval",
    "budget-limited",
  ]),
  /** A stable code, for programs. */
  reason: z.string().optional(),
  message: z.string().optional(),
  /** What a person can do next. */
  hint: z.string().optional(),
});
/** Where a run stands once no runner drives it. */
export type Outcome = z.infer<typeof outcomeSchema>;

export const commandSchema = z.looseObject({ type: z.string() });
/** A request from outside the runner. `pause`, `cancel` and `supersede` are the core's; the rest go to the run kind. */
export type Command = z.infer<typeof commandSchema>;

/** An event of a run kind. Its type must not begin with `run.`, `step.` or `command.`. */
export interface KindEvent {
  readonly type: string;
}

const effects = z.array(z.looseObject({ type: z.string() }));
/** Fields of the data of run extensions, by extension. `null` removes one. */
const extended = z.record(z.string(), z.record(z.string(), z.unknown()));
export type ExtensionData = z.infer<typeof extended>;
const step = { step: z.string(), attempt: z.number().int() };

/** What one stretch of a step's work did to the files. */
export const fileReportSchema = z.object({
  /** The folder that it worked in. */
  root: z.string(),
  /** They differ by the step's changes alone, without those that were undone. */
  before: z.string(),
  after: z.string(),
  /** Nobody saw its process end, so the changes may be anyone's. */
  late: z.boolean().optional(),
  undone: z.array(z.string()).optional(),
  /** The file that holds the undone changes, and the two trees that it is made from. */
  patch: z.string().optional(),
  patched: z.object({ before: z.string(), after: z.string() }).optional(),
  /** Files that it may not change, which changed while it ran and were left as they are. */
  noticed: z.array(z.string()).optional(),
  /** The run's kind tells people itself of what was undone. */
  told: z.boolean().optional(),
  /** The run inside the step that has reported it first. */
  child: z.string().optional(),
});
export type FileReport = z.infer<typeof fileReportSchema>;

/** Changes that only a person can say whether to keep. Undoing them turns the files of `found` into those of `restored`. */
export const unsettledSchema = z.object({
  root: z.string(),
  /** Patterns that the two snapshots cover even where they are ignored. */
  include: z.array(z.string()),
  found: z.string(),
  restored: z.string(),
  /** None of the files is protected: they only lie outside the step's `writes`. */
  unprotected: z.boolean().optional(),
  message: z.string(),
});
export type Unsettled = z.infer<typeof unsettledSchema>;

/** A worktree in which a whole run works. */
export const runWorktreeSchema = z.object({
  directory: z.string(),
  /** What the workspace already has of it, and what it held when it was ready for work. */
  base: z.string(),
  start: z.string().optional(),
  /** Present if it was made from a commit, and not from the workspace's files. */
  commit: z.string().optional(),
  /** The step whose conflicts are open. */
  conflicted: z.string().optional(),
  removed: z.boolean().optional(),
});
export type RunWorktree = z.infer<typeof runWorktreeSchema>;

/** What a run kind brings to `step.started`. */
export const stepNameSchema = z.object({ ...step, label: z.string().optional() });

export const runEventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("run.created"),
    format: z.number(),
    id: z.string(),
    kind: z.string(),
    title: z.string(),
    root: z.string(),
    writes: z.boolean(),
    executor: z.string(),
    limits: limitsSchema,
    parent: z.string().optional(),
    labels: z.record(z.string(), z.string()),
    /** The launch wrappers that it began with. */
    wrappers: z.array(z.string()).optional(),
    /** A copy from elsewhere, which can be read and never owned. */
    imported: z.boolean().optional(),
    input: payloadSchema,
    rules: payloadSchema,
    /** Present if the whole run works in a worktree. A rerun takes over that of the earlier run. */
    isolation: z.object({ inherited: runWorktreeSchema.optional(), commit: z.string().optional() }).optional(),
    extended: extended.optional(),
    /** Present if the executor copies the files or remembers anything. `withheld`: the untracked files that stay on this machine. */
    remote: z
      .object({
        withheld: payloadSchema,
        sendsUntracked: z.boolean(),
        remembered: z.record(z.string(), z.string()).optional(),
      })
      .optional(),
  }),
  z.object({
    type: z.literal("run.resumed"),
    limits: limitsSchema,
    effects,
    extended: extended.optional(),
    revivedBy: z.string().optional(),
  }),
  z.object({ type: z.literal("run.extended"), extended, news: z.string().optional() }),
  /** The kind has succeeded, and the run's extensions go on. */
  outcomeSchema.extend({ type: z.literal("run.worked") }),
  /** The run's worktree has been opened, applied or removed. */
  runWorktreeSchema.extend({ type: z.literal("run.isolated") }),
  /** The run stops until a person has decided. */
  unsettledSchema.extend({ type: z.literal("run.unsettled") }),
  z.object({ type: z.literal("run.settled"), kept: z.array(z.string()) }),
  /** A line for the user from the launch wrapper `by`, such as what a sandbox has refused. */
  z.object({ type: z.literal("run.told"), by: z.string(), text: z.string() }),
  /** No call of this agent starts before `until`. */
  z.object({ type: z.literal("run.held"), agent: z.string(), until: z.number() }),
  /** Its runner waits for the workspace, and says why. Without `why`: it waits no longer. */
  z.object({ type: z.literal("run.queued"), why: z.string().optional() }),
  /** The time worked since the event before, where their dates do not tell it: after a sleep, a crash or a set clock. */
  z.object({ type: z.literal("run.timed"), workedMs: z.number() }),
  outcomeSchema.extend({ type: z.literal("run.stopped") }),
  z.object({
    type: z.literal("step.started"),
    ...step,
    stepType: z.string(),
    label: z.string().optional(),
    /** Started by an operation on the run, not by its runner: nobody will come back for it. */
    aside: z.boolean().optional(),
    input: payloadSchema,
  }),
  z.object({ type: z.literal("step.noted"), ...step, key: z.string(), note: payloadSchema }),
  z.object({
    type: z.literal("step.called"),
    ...step,
    call: z.string(),
    /** For an agent; absent for a command. */
    driver: z.string().optional(),
  }),
  fileReportSchema.extend({ type: z.literal("step.changed"), ...step }),
  /** Replaces the run's concerns under `key`, whichever step raised them. */
  z.object({ type: z.literal("step.concerned"), ...step, key: z.string(), concerns: z.array(findingSchema) }),
  z.object({ type: z.literal("step.verified"), ...step, verified: z.array(verifiedSchema) }),
  /** Without `until`: it waits no longer. */
  z.object({ type: z.literal("step.waiting"), ...step, until: z.number().optional(), for: z.string().optional() }),
  z.object({ type: z.literal("step.aborted"), ...step, reason: z.string() }),
  z.object({
    type: z.literal("step.finished"),
    ...step,
    result: payloadSchema,
    usage: usageSchema.optional(),
    /** Agent calls that a child run made. */
    childCalls: z.number().optional(),
    /** The line that the step type's `progress` gave. */
    progress: z.string().optional(),
  }),
  /** One record holds the request id and all that the command did, so a command applies once. */
  z.object({
    type: z.literal("command.applied"),
    requestId: z.string(),
    command: commandSchema,
    effects,
    extended: extended.optional(),
    abort: z.array(z.string()).optional(),
    wake: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("command.refused"),
    requestId: z.string(),
    command: commandSchema,
    error: errorDataSchema,
  }),
]);
/** An event of the core: of a run, a step or a command. */
export type RunEvent = z.infer<typeof runEventSchema>;
export type RunEventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** A line of the journal: an event of the core or of the run's kind, and when it happened. */
export interface JournalEvent {
  readonly type: string;
  readonly at: number;
  readonly [field: string]: unknown;
}

/** It makes no copy: the event's own schema is applied as it is folded. */
export const journalEventSchema = z.custom<JournalEvent>(
  (line) =>
    typeof line === "object" &&
    line !== null &&
    "type" in line &&
    typeof line.type === "string" &&
    "at" in line &&
    typeof line.at === "number",
  "expected an event with `type` and `at`",
);

/** Tells the core's events from a run kind's own. */
export function isRunEvent(event: KindEvent): event is RunEvent {
  return /^(run|step|command)\./.test(event.type);
}

/** The payloads of an event, by field. */
export function payloadsOf(event: RunEvent): [field: string, payload: Payload][] {
  if (event.type === "run.created") return Object.entries({ input: event.input, rules: event.rules });
  if (event.type === "step.started") return [["input", event.input]];
  if (event.type === "step.noted") return [["note", event.note]];
  return event.type === "step.finished" ? [["result", event.result]] : [];
}

/** The run kind's events in a record: the record itself, or the effects that it carries. */
export function kindEventsOf(event: KindEvent): readonly KindEvent[] {
  if (!isRunEvent(event)) return [event];
  return event.type === "command.applied" || event.type === "run.resumed" ? event.effects : [];
}
