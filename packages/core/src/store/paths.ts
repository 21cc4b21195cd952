import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Project } from "../contracts/project.js";
import type { StepRef } from "../contracts/run-state.js";

export interface ProjectPaths {
  readonly runs: string;
  readonly leases: string;
  readonly snapshots: string;
  readonly worktrees: string;
  /** The log of who is changing which files. */
  readonly activity: string;
}

export function projectPaths({ directory }: Project): ProjectPaths {
  return {
    runs: join(directory, "runs"),
    leases: join(directory, "leases"),
    snapshots: join(directory, "snapshots"),
    worktrees: join(directory, "worktrees"),
    activity: join(directory, "activity.jsonl"),
  };
}

export const slotsDirectory = (home: string): string => join(home, "slots");

/** Where processes show other containers and machines that they live, and where a person's word that one is dead is kept. */
export const presenceDirectory = (home: string): string => join(home, "processes");

export interface RunPaths {
  readonly directory: string;
  readonly journal: string;
  readonly checkpoint: string;
  /** The time worked since the journal's last event. It is not synced. */
  readonly time: string;
  readonly blobs: string;
  readonly inbox: string;
  readonly artifacts: string;
  /** Names the later run that carries its work on. */
  readonly followUp: string;
  /** What a detached runner prints. */
  readonly runnerLog: string;
  attempt(ref: StepRef): string;
  call(ref: StepRef, name: string): string;
  /** What an executor last said of an attempt. It is only shown, so it is neither synced nor an event. */
  whereabouts(ref: StepRef): string;
}

/** A file name that stands for `text` alone, also where the file system ignores case. */
export function fileNameFor(text: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,59}$/.test(text)) return text;
  const readable = text.toLowerCase().replace(/[^a-z0-9_-]+/g, "-");
  return `${readable.slice(0, 40).replace(/^-/, "")}.${createHash("sha256").update(text).digest("hex").slice(0, 12)}`;
}

export function runPaths(project: Project, id: string): RunPaths {
  const directory = join(project.directory, "runs", id);
  const attempt = ({ step, attempt }: StepRef): string =>
    join(directory, "attempts", `${fileNameFor(step)}.${attempt}`);
  return {
    directory,
    journal: join(directory, "journal"),
    checkpoint: join(directory, "checkpoint.json"),
    time: join(directory, "time.json"),
    blobs: join(directory, "blobs"),
    inbox: join(directory, "inbox"),
    artifacts: join(directory, "artifacts"),
    followUp: join(directory, "follow-up.txt"),
    runnerLog: join(directory, "runner.log"),
    attempt,
    call: (ref, name) => join(attempt(ref), fileNameFor(name)),
    whereabouts: (ref) => join(attempt(ref), "whereabouts.txt"),
  };
}

/** The starts of an agent call's program: the task, a wrap-up and a repair. */
export const START_NUMBERS = [1, 2, 3] as const;

export const startDirectory = (call: string, number: number): string => join(call, String(number));

/** Where a call may have had a process. */
export const processDirectories = (call: string): string[] => [
  call,
  ...START_NUMBERS.map((number) => startDirectory(call, number)),
];

/** How the names of a run's worktrees begin. The time keeps a new run from finding those of an earlier namesake. */
export function worktreePrefix(runId: string, createdAt: number): string {
  return `${fileNameFor(runId)}.${createdAt.toString(36)}.`;
}
