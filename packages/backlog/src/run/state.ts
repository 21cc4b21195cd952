import {
  type Approvals,
  approvalEventSchema,
  type Command,
  commandSchema,
  commitWorktreeSchema,
  innerApprovalSchema,
  type RunContext,
  type Usage,
} from "@dogged/core";
import { type Finding, findingSchema } from "@dogged/verifier/schema";
import { z } from "zod";
import { type BacklogInput, backlogTaskSchema, type Source, type Task, type Terms, termsSchema } from "../request.js";

const ids = z.array(z.string());

/** What was decided when a task's present try began. A resume goes by it. */
const startSchema = z.object({
  /** The held tasks whose work it starts with. */
  carries: ids,
  /** The commits that keep that work. */
  commits: ids,
  /** It may be held with failing tests, for a later task to make pass. With `if-only-tests`, only if it changes nothing else. */
  mayHold: z.enum(["yes", "if-only-tests"]).optional(),
  /** Its own work is held and nothing is left to take it on, so it must land now. */
  finishes: z.boolean().optional(),
});
export type Start = z.infer<typeof startSchema>;

/** `number` counts a try's places. `has`: the commits beside the worktree's own that its files hold. */
const placeSchema = commitWorktreeSchema.extend({ number: z.number(), has: ids, conflicts: ids.optional() });
export type Place = z.infer<typeof placeSchema>;

const stopSchema = z.object({
  reason: z.string(),
  message: z.string(),
  hint: z.string().optional(),
  /** What sets it apart from other stops with this reason: its question, or its own checks that fail. */
  detail: z.string().optional(),
  question: z.string().optional(),
  /** The set-up command with which the checks could not run. */
  setup: z.string().optional(),
  approval: innerApprovalSchema.optional(),
});
export type Stop = z.infer<typeof stopSchema>;

const resultSchema = z.object({
  summary: z.string().optional(),
  concerns: z.array(findingSchema).readonly(),
});

const landingSchema = z.object({
  commit: z.string(),
  branch: z.string(),
  /** The branch that it is stacked on. */
  onto: z.string().optional(),
  change: z.object({ before: z.string(), after: z.string() }),
  evidence: z.object({ checks: ids.readonly(), fixedTests: ids.readonly(), newTests: ids.readonly() }),
});
export type Landing = z.infer<typeof landingSchema>;

const heldSchema = z.object({ commit: z.string(), tree: z.string(), directory: z.string(), group: ids });

export interface Entry {
  task: Task;
  /** `held`: its work is done, and lands with the task that makes its tests pass. */
  status: "pending" | "running" | "held" | "done" | "blocked" | "skipped";
  tries: number;
  /** Present while a try is open. */
  start?: Start | undefined;
  /** Its worktree, and one of an earlier try whose work the next goes on from. */
  place?: Place | undefined;
  earlierPlace?: Place | undefined;
  stop?: Stop | undefined;
  /** All that a person has written to it. */
  messages: string[];
  /** The steps of the goals that this try has begun, and the one that has not ended, with what it has been told. */
  goals?: string[] | undefined;
  goal?: { step: string; told: Command[] } | undefined;
  /** Its commit may be on the branch already, so nothing may come between this try and its end. */
  isLanding?: boolean | undefined;
  held?: z.infer<typeof heldSchema> | undefined;
  /** A commit of an earlier run has no `landing`. */
  commit?: string | undefined;
  landing?: Landing | undefined;
  summary?: string | undefined;
  concerns: readonly Finding[];
  usage: Usage;
  /** Why it was skipped. */
  note?: string | undefined;
}

export interface BacklogData {
  readonly source: Source;
  readonly branch: string;
  readonly perTask: boolean;
  entries: Entry[];
  terms: Terms;
  /** What a person has changed of the terms, for the goals that had begun. */
  amendments?: Record<string, unknown> | undefined;
  parallel: number;
  /** The branch's commit as this run last knew it. */
  tip: string;
  /** The tasks that have made a commit, in order. */
  readonly landed: string[];
  /** The stops since the last landing or resume that have the same cause. */
  streak: Stop[];
  /** A person has chosen to go on although the project's checks cannot run yet. */
  excused?: boolean | undefined;
  /** The checks of earlier tasks that fail on this commit. */
  rechecked?: { commit: string; concerns: readonly Finding[] } | undefined;
  plans: number;
  awaitsPlan?: boolean | undefined;
  readonly approvals: Approvals;
}

const task = z.string();

export const eventSchema = z.discriminatedUnion("type", [
  ...approvalEventSchema.options,
  /** With a `message`, a plan waits for approval. */
  z.object({ type: z.literal("backlog.planned"), message: z.string().optional() }),
  /** The list as it is now: all its ids, and those tasks that are new or edited. */
  z.object({ type: z.literal("backlog.listed"), order: ids, changed: z.array(backlogTaskSchema) }),
  z.object({
    type: z.literal("backlog.resumed"),
    /** The config's set-up command. */
    setup: z.string().optional(),
    retries: ids,
    /** Their goals have other checks than are now due, so they start anew from their files. */
    anew: ids,
    terms: termsSchema.optional(),
    parallel: z.number().optional(),
  }),
  z.object({ type: z.literal("task.started"), task, title: z.string(), start: startSchema.optional() }),
  z.object({ type: z.literal("task.placed"), task, place: placeSchema }),
  z.object({ type: z.literal("task.goal-begun"), task, step: z.string() }),
  z.object({ type: z.literal("task.goal-ended"), task }),
  z.object({ type: z.literal("task.sent-back"), task, why: z.string() }),
  resultSchema.extend({ type: z.literal("task.held"), task, held: heldSchema }),
  resultSchema.extend({ type: z.literal("task.landed"), task, with: ids, landing: landingSchema }),
  z.object({ type: z.literal("task.parked"), task, stop: stopSchema }),
  /** A budget has run out. The task goes on where it is once that is raised. */
  z.object({ type: z.literal("task.paused"), task }),
  z.object({ type: z.literal("task.told"), task, command: commandSchema }),
  z.object({ type: z.literal("task.retried"), task }),
  z.object({ type: z.literal("task.skipped"), task }),
  z.object({ type: z.literal("backlog.rechecked"), commit: z.string(), concerns: z.array(findingSchema) }),
]);
export type BacklogEvent = z.infer<typeof eventSchema>;
export type BacklogRun = RunContext<BacklogInput, BacklogData, BacklogEvent>;

export type Listing = Pick<BacklogData, "entries">;

const indexes = new WeakMap<readonly Entry[], Map<string, Entry>>();

export function findEntry({ entries }: Listing, id: string): Entry | undefined {
  const index = indexes.get(entries) ?? new Map(entries.map((entry) => [entry.task.id, entry]));
  indexes.set(entries, index);
  return index.get(id);
}

export const entriesOf = (data: Listing, all: readonly string[]): Entry[] =>
  all.flatMap((id) => findEntry(data, id) ?? []);

/** The tasks that one needs. A skipped one is followed by its own needs, as a list may name only the nearest. */
export function needsOf(data: Listing, { task }: Entry): Entry[] {
  const needs = new Set(entriesOf(data, task.needs));
  for (const need of needs)
    if (need.status === "skipped") for (const further of entriesOf(data, need.task.needs)) needs.add(further);
  return [...needs];
}

export const stepOf = ({ task, tries }: Entry, name: string): string => `${task.id}@${tries}~${name}`;

/** The task that a step belongs to. */
export const taskOfStep = (step: string): string | undefined => /^(.*)@\d+~[^@]*$/.exec(step)?.[1];
