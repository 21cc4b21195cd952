import type { Finding } from "@dogged/verifier/schema";
import type { Approval } from "./approval.js";
import type { Outcome } from "./events.js";
import type { Limits } from "./limits.js";
import type { Usage } from "./usage.js";
import type { RunEvidence } from "./work.js";

/** How a run stopped, or else what it is doing. `interrupted`: its runner died, and it can be resumed. */
export type RunStatus = Outcome["status"] | "running" | "waiting" | "interrupted";

/** An approval that a run waits for. */
export type PendingApproval = Omit<Approval, "status" | "comment" | "decidedAt">;

/** Something that a run has asked a person. `send` answers it, given the same `node`. */
export interface Question {
  readonly body: string;
  readonly node?: string | undefined;
}

/** A named line, or a few, in a run's status. */
export interface Fact {
  readonly name: string;
  /** A fact without text is left out. */
  readonly text: string | undefined;
  /** It is a part of what the run came to, so it is also shown when the run stops, and told to its chat. */
  readonly isResult?: boolean | undefined;
  /** The web addresses in its text that a page may link to. */
  readonly links?: readonly string[] | undefined;
}

/** Something about a run that its status alone would hide, such as a call that failed. */
export interface Alert {
  readonly title: string;
  readonly text: string;
  /** Where there is more about it. */
  readonly step?: string | undefined;
  readonly node?: string | undefined;
}

/** One of the pieces of work that a run is made of, such as a backlog's task. */
export interface RunPart {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  /** Why it stands as it does. */
  readonly message?: string | undefined;
  readonly commit?: string | undefined;
  readonly cost?: number | undefined;
  /** Some of the cost is an estimate. */
  readonly estimated?: boolean | undefined;
  readonly concerns: readonly Finding[];
}

/** What every kind of run says of itself, so that the apps can show and steer it without knowing the kind. */
export interface RunOverview {
  /** How far it is, in a few words. */
  readonly progress?: string | undefined;
  /** How many of its parts have each status, for a progress bar. */
  readonly counts?: Readonly<Record<string, number>> | undefined;
  /** Shown as a list wherever the run is. */
  readonly parts?: readonly RunPart[] | undefined;
  readonly approvals: readonly PendingApproval[];
  /** Those whose time has run out, until the run next looks at them. The core moves them here. */
  readonly expired?: readonly PendingApproval[] | undefined;
  readonly questions: readonly Question[];
  /** The names of the operations that are worth offering now. The core adds those that apply to every run. */
  readonly actions: readonly string[];
  /** Default: the fields that the kind's `view` gives. */
  readonly facts: readonly Fact[];
  /** The page shows them above all else. Give a few dozen at most. */
  readonly alerts?: readonly Alert[] | undefined;
  /** The earlier runs that it repeats, nearest first. */
  readonly lineage?: readonly string[] | undefined;
}

/** How much a run has changed. */
export interface WorkSize {
  readonly files: number;
  /** Lines. */
  readonly added: number;
  readonly removed: number;
  /** The first few of the files. Of work in the workspace, only those that were not committed when it was measured. */
  readonly paths: readonly string[];
}

/** What a person still has to do or to know about a run's finished work, at the time of reading. */
export interface Outstanding {
  /** The work is in a worktree (`apply`), uncommitted in the workspace (`ship`), or on `branches` that HEAD lacks (`merge`). */
  readonly work?: "apply" | "ship" | "merge" | undefined;
  /** It does that, in the run's workspace. */
  readonly command?: string | undefined;
  readonly branches?: readonly string[] | undefined;
  /** A person decided that it has succeeded, and the checks did not. */
  readonly forced?: boolean | undefined;
  /** How many of a person's messages its agent never got. A kind gives this and `forced` as fields of its view. */
  readonly unreadMessages?: number | undefined;
}

/** A run as users see it. Its kind adds fields: `turns` for a goal, `nodes` for a graph. */
export interface RunView {
  readonly id: string;
  readonly kind: string;
  /** What it is for, with its arguments. */
  readonly title: string;
  readonly status: RunStatus;
  readonly reason?: string | undefined;
  readonly message?: string | undefined;
  readonly hint?: string | undefined;
  /** What a person should look at before trusting the work, whatever the status. */
  readonly concerns: readonly Finding[];
  /** Times are ISO 8601. */
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly wakeAt?: string | undefined;
  /** Of an interrupted run: the last time at which it, or a process that has outlived its runner, is known to have worked. */
  readonly workedUntil?: string | undefined;
  readonly workspace: string;
  /** The folder that holds its work until that is applied. */
  readonly worktree?: string | undefined;
  /** The work of its worktree has been applied. The folder may stay, for files that exist nowhere else. */
  readonly applied?: boolean | undefined;
  /** The sdk adds these three to a run that has stopped. A size of `null` could not be worked out. */
  readonly size?: WorkSize | null | undefined;
  readonly evidence?: RunEvidence | undefined;
  readonly outstanding?: Outstanding | undefined;
  /** The files in which Dogged undid a change, and the patches that keep those changes. */
  readonly undone?: readonly string[] | undefined;
  readonly undonePatches?: readonly string[] | undefined;
  /** Files that changed during a step that may not change them, and were left as they are. */
  readonly noticed?: readonly string[] | undefined;
  /** The launch wrappers that it began under, such as `sandbox`, and what they have told the user. */
  readonly wrappers?: readonly string[] | undefined;
  readonly notices?: readonly { readonly by: string; readonly text: string }[] | undefined;
  readonly artifacts: string;
  readonly parent?: string | undefined;
  /** It came from `dogged import`, and can only be read. */
  readonly imported?: boolean | undefined;
  readonly labels: Readonly<Record<string, string>>;
  /** The process that drives it. */
  readonly pid?: number | undefined;
  readonly usage: Usage;
  readonly tokens: number;
  readonly calls: number;
  readonly timeMs: number;
  readonly limits: Limits;
  readonly openSteps: readonly {
    step: string;
    attempt: number;
    label?: string | undefined;
    startedAt: string;
    /** For a step on another machine: where it is, and what it is doing. */
    whereabouts?: string | undefined;
  }[];
  readonly overview: RunOverview;
  readonly [field: string]: unknown;
}
