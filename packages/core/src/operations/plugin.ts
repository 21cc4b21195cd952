import type { TreePair } from "@dogged/workspace";
import type { z } from "zod";
import type { Application, ApplyOptions } from "../actions/apply.js";
import type { Rewind } from "../actions/rewind.js";
import type { Environment } from "../contracts/driver.js";
import type { RuntimePlugin } from "../contracts/plugin.js";
import type { Project } from "../contracts/project.js";
import type { RunView } from "../contracts/run-view.js";
import type { OperateOptions, RunHandle, Runtime } from "../runtime/runtime.js";
import type { Watcher } from "../step/services.js";
import type { OperationDefinition } from "./operation.js";
import type { ReportDetails } from "./report.js";

/** Replaces, for one run kind, a part of the operations that apply to every run. Few kinds need any. */
export interface KindOverrides {
  readonly kind: string;
  /** What `diff` shows: of one step, or of the whole run. */
  changes?(runtime: Runtime, id: string, step?: string): Promise<TreePair | undefined>;
  rewind?(runtime: Runtime, id: string, step: string, options: Pick<OperateOptions, "signal">): Promise<Rewind>;
  apply?(runtime: Runtime, id: string, options: ApplyOptions): Promise<Application>;
  /** Default: its steps, as their types summarize them. */
  report?(runtime: Runtime, run: RunView): Promise<ReportDetails>;
  /** The later run that has taken the place of one that has stopped. */
  successor?(runtime: Runtime, run: Pick<RunView, "id" | "createdAt">): Promise<string | undefined>;
  /** For a kind that starts a successor by itself: these drive the runs, or wait for them, and give the last. */
  drive?(runtime: Runtime, first: RunHandle, watch?: Watcher): RunHandle;
  wait?(runtime: Runtime, id: string, signal?: AbortSignal): Promise<RunView>;
}

/** Where a plugin is set up. */
export interface ConfiguredPlace {
  readonly project: Project;
  readonly env: Environment;
  /** Present if the config is broken, so that the settings may be the defaults in place of the user's. */
  readonly configError?: Error | undefined;
}

type Parts = Omit<RuntimePlugin, "name">;

/** All that can be added to Dogged. The built-in plugins use this same contract. */
export interface Plugin<Settings = unknown> extends RuntimePlugin {
  /** Its settings, which users write under the plugin's name in the config. Absent ones are parsed as `{}`. */
  readonly config?: z.ZodType<Settings>;
  /** Where both configs have its key: what to parse in their place. Default: the project's settings override one by one. */
  readonly mergeConfig?: (users: unknown, projects: unknown) => unknown;
  readonly operations?: readonly OperationDefinition[];
  readonly overrides?: readonly KindOverrides[];
  /** Further parts, which depend on its settings. It is called when a project is opened, and does no slow work. */
  configure?(config: Settings, place: ConfiguredPlace): Parts | Promise<Parts>;
}
