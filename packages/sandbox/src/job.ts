// What the runner leaves for the process that confines a launch, in that launch's own folder.
import { join } from "node:path";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Nested } from "./nested-settings.js";

/** Something in a writable folder that must stay as it is. */
export interface Guard {
  readonly path: string;
  /** While it is absent, an empty folder may stand for it. No snapshot or commit holds one. */
  readonly isFolder: boolean;
}

export interface Job {
  /** Its `denyWrite` lacks the guards. */
  readonly config: SandboxRuntimeConfig;
  readonly guards: readonly Guard[];
  readonly workspace: string;
  /** The settings in its folders, as the process found them. Absent if it cannot write there. */
  readonly nested?: Nested | undefined;
  readonly bash: string;
  /** The sandbox's part of the user's state directory. */
  readonly state: string;
  /** The process's temporary folder, and the library's, which holds its sockets. */
  readonly temporary: string;
  readonly sockets: string;
  /** A refused write to a path that starts with one of these is the program's own housekeeping. */
  readonly unremarkable: readonly string[];
  /** The secret variables that it does not get. */
  readonly withheld: readonly string[];
  /** An agent's stderr is its driver's to read. A command's is shown to the agent, so refusals are explained there. */
  readonly isAgent: boolean;
}

export const filesIn = (directory: string): Record<"job" | "script" | "notices" | "watched" | "git", string> => ({
  job: join(directory, "job.json"),
  script: join(directory, "start.sh"),
  notices: join(directory, "notices.jsonl"),
  watched: join(directory, "watched.json"),
  git: join(directory, "git"),
});
