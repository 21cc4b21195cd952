import type { Finding } from "@dogged/verifier/schema";
import type { Outcome, Payload, RunEventOf, RunWorktree, Unsettled } from "./events.js";
import type { Limits } from "./limits.js";
import type { Usage } from "./usage.js";
import type { Verified } from "./verified.js";

/** Names one attempt of one step. A retry is a new attempt. */
export interface StepRef {
  readonly step: string;
  readonly attempt: number;
}

export const stepKey = ({ step, attempt }: StepRef): string => `${step}#${attempt}`;

/** A step that has started and has no result yet. */
export interface OpenStep extends StepRef {
  readonly stepType: string;
  readonly label?: string | undefined;
  readonly aside?: boolean | undefined;
  readonly input: Payload;
  readonly startedAt: number;
  readonly notes: { key: string; note: Payload }[];
  readonly calls: { call: string; driver?: string | undefined }[];
  wakeAt?: number;
  /** What it polls for, if it does. */
  waitsFor?: string;
  aborted?: string;
}

/** The concerns that a step last gave under one key. */
export interface KeyedConcerns {
  readonly key: string;
  readonly concerns: readonly Finding[];
}

export type StopRequest = "paused" | "cancelled" | "superseded";

/** A fold of the journal. It is plain JSON, so that it can be checkpointed. */
export interface RunState<Data = unknown> extends Omit<RunEventOf<"run.created">, "type" | "input" | "rules"> {
  readonly createdAt: number;
  /** Where its steps work: the workspace, or its worktree while it has one. */
  root: string;
  /** The workspace that it was started in. */
  readonly workspace: string;
  worktree?: RunWorktree | undefined;
  /** Whether a step has changed a file, and whether all the work of its worktree has been applied. */
  hasChanged?: boolean;
  applied?: boolean;
  /** Over all its steps: see `FileReport`. */
  undone: string[];
  patches: string[];
  noticed: string[];
  unsettled: Unsettled[];
  concerns: KeyedConcerns[];
  /** What launch wrappers have told the user, in this run and those inside it. */
  readonly notices: { by: string; text: string }[];
  /** The checks that have passed in its steps, oldest first. */
  readonly verified: Verified[];
  updatedAt: number;
  limits: Limits;
  /** Absent while the run is being driven, or was when its runner died. */
  outcome?: Outcome | undefined;
  /** How the kind has succeeded, once it has. An extension may keep the run going after that. */
  worked?: Outcome | undefined;
  /** Asked for, and not yet carried out. */
  stopping?: StopRequest | undefined;
  /** It is paused, or being paused, only because its runner got SIGTERM in this boot of its machine. */
  terminatedIn?: string | undefined;
  /** Why its runner waits for the workspace, while it does. */
  queued?: string | undefined;
  /** A person has approved or rejected something since it last stopped. */
  decided?: "approve" | "reject" | undefined;
  /** How often it has stopped. */
  stops: number;
  stoppedAt?: number | undefined;
  usage: Usage;
  calls: number;
  timeMs: number;
  readonly open: Record<string, OpenStep>;
  /** How many of the open steps have said that they wait. */
  waitingSteps: number;
  openSteps: number;
  readonly holds: Record<string, number>;
  /** The run kind's own state. */
  data: Data;
}
