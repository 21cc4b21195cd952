import { isDoggedError } from "@dogged/errors";
import { readTextFile } from "@dogged/text";
import type { Change } from "@dogged/workspace";
import type { Approval } from "../contracts/approval.js";
import type { RunView } from "../contracts/run-view.js";
import { pathWithin } from "../store/project.js";
import type { Review } from "../task/index.js";

/** Something that a node or a step left behind. */
export interface Artifact {
  /** Such as `prompt`, `answer` or `patch`. */
  readonly name: string;
  readonly path?: string | undefined;
  /** Absent if it is damaged, too large to include, or JSON, which is for programs. */
  readonly text?: string | undefined;
  /** Why it cannot be read. */
  readonly damaged?: string | undefined;
}

/** One node of a workflow, or one step of a goal or a script. */
export interface ReportEntry {
  readonly status: string;
  /** A node's kind, or a step's label. */
  readonly kind?: string | undefined;
  /** Why it failed, or was skipped. */
  readonly category?: string | undefined;
  readonly message?: string | undefined;
  readonly attempts: number;
  readonly timeMs: number;
  readonly tokens: number;
  readonly cost?: number | undefined;
  /** Some of the cost is an estimate. */
  readonly estimated?: boolean | undefined;
  readonly changed: readonly string[];
  readonly role?: string | undefined;
  readonly skills?: readonly string[] | undefined;
  readonly output?: unknown;
  readonly review?: Review | undefined;
  readonly approvals?: readonly Approval[] | undefined;
  /** The run that it started, and the run that a reused result comes from. */
  readonly child?: string | undefined;
  readonly origin?: string | undefined;
  readonly artifacts: readonly Artifact[];
}

/** `nodes` in full for a workflow, and `steps` and a `timeline` for any other run. */
export interface ReportDetails {
  readonly nodes?: Readonly<Record<string, ReportEntry>>;
  readonly steps?: Readonly<Record<string, ReportEntry>>;
  readonly timeline?: readonly { readonly at: string; readonly text: string }[];
  readonly mermaid?: string | undefined;
  /** What could not be read, apart from artifacts. */
  readonly damaged?: readonly string[];
}

/** All that a run has changed. The `patch` is masked, and lacks `leftOut` of the files. */
export interface ReportedChange {
  readonly files: readonly Change[];
  /** Each stands for two of the `files`. One that kept its content is not in the `patch`. */
  readonly moved?: readonly { readonly from: string; readonly to: string }[] | undefined;
  readonly patch: string;
  readonly leftOut: number;
}

export type RunReport = RunView & ReportDetails & { readonly change?: ReportedChange | undefined };

const LARGEST_ARTIFACT = 256 * 1024;

/** Gives a coded error's message in place of the value. */
export async function orDamage<Value>(
  reading: Promise<Value>,
): Promise<{ value?: Value; damaged?: string; code?: string }> {
  try {
    return { value: await reading };
  } catch (error) {
    if (!isDoggedError(error)) throw error;
    return { damaged: error.message, code: error.code };
  }
}

/** `files` holds paths by name, which count only within `runs`, as a journal may have been imported. No artifact is written empty, so an empty one is damaged. */
export async function readArtifacts(files: Record<string, string | undefined>, runs: string): Promise<Artifact[]> {
  const artifacts: Artifact[] = [];
  for (const [name, path] of Object.entries(files)) {
    if (path === undefined) continue;
    if (pathWithin(runs, path) === undefined) {
      artifacts.push({ name, damaged: `${path} is not a file of this project's runs.` });
      continue;
    }
    const { value: text, damaged, code } = await orDamage(readTextFile(path, { maxBytes: LARGEST_ARTIFACT }));
    if (code === "file-too-large" || (text && path.endsWith(".json"))) artifacts.push({ name, path });
    else artifacts.push(text ? { name, path, text } : { name, path, damaged: damaged ?? `${path} is empty.` });
  }
  return artifacts;
}
