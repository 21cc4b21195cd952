import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import {
  createRuntime,
  type Defaults,
  type Environment,
  findProject,
  type Plugin,
  type Runtime,
  resolveMaxWorkers,
  toLimits,
} from "@dogged/core";
import { DoggedError, isDoggedError, messageOf } from "@dogged/errors";
import { assertOfferable } from "./check-plugin.js";
import { configFiles } from "./config/files.js";
import { readLayers } from "./config/layers.js";
import { parseConfig } from "./config/parse.js";
import { loadPlugin } from "./config/plugins.js";
import type { Config } from "./config/schema.js";
import { notifier } from "./notify.js";
import { builtInPlugins } from "./plugins.js";
import { resolveProfile } from "./profiles.js";
import type { DoggedOptions, Session } from "./session.js";

function nestingOf({ nesting, maxWorkers: configured }: Config, env: Environment): Defaults["nesting"] {
  if (!nesting?.enabled) return undefined;
  const { maxWorkers } = resolveMaxWorkers({ env, configured, cores: availableParallelism() });
  return { maxSlots: nesting.maxSlots, maxDepth: nesting.maxDepth ?? 1, maxWorkers };
}

/** A fault in the config, or in one of its plugins, unloads no other plugin: their runs must still be stoppable. */
export async function openSession(
  options: DoggedOptions = {},
): Promise<Omit<Session, "commandReader" | "openAnother">> {
  const { env = process.env, clock, onWarning } = options;
  const cwd = resolve(options.cwd ?? ".");
  const project = await findProject(cwd, env);
  const layers = await readLayers(project, env);
  const errors: DoggedError[] = layers.flatMap(({ error }) => error ?? []);
  const plugins = [...builtInPlugins];
  const admit = (plugin: Plugin): void => {
    createRuntime({ project, plugins: [...plugins, plugin] });
    assertOfferable(plugin, plugins);
    plugins.push(plugin);
  };
  for (const plugin of options.plugins ?? []) admit(plugin);
  for (const name of new Set(layers.flatMap((layer) => layer.plugins))) {
    try {
      admit(await loadPlugin(name, project.root));
    } catch (error) {
      if (!isDoggedError(error)) throw error;
      errors.push(error);
    }
  }
  const { config, error } = parseConfig(layers, plugins, env);
  if (error) errors.push(error);
  const configured = [...plugins];
  for (const { name, config: schema, configure } of plugins) {
    if (!configure || (schema && !(name in config))) continue;
    try {
      const parts = { ...(await configure(config[name], { project, env, configError: errors[0] })), name };
      createRuntime({ project, plugins: [...configured, parts] });
      configured.push(parts);
    } catch (cause) {
      const message = `The plugin ${name} cannot be set up: ${messageOf(cause)}`;
      errors.push(new DoggedError("invalid-plugin", message, { hint: "Check its settings in the config.", cause }));
    }
  }
  const [configError] = errors;
  const { checks, protect, allowEdit, progressFile, worktree, maxWorkers, notify } = config;
  const { hiddenChecks, testReports, allowFailing, passes, requireNewTest, strict, judgeAgent, judgeModel } = config;
  const notifying = notify ? [{ name: "notify", observers: [notifier(notify, () => runtime.host)] }] : [];
  const runtime: Runtime = createRuntime({
    ...{ project, env, clock, onWarning, maxWorkers },
    plugins: [...notifying, ...configured],
    defaults: {
      ...{ checks, protect, allowEdit, progressFile, worktree, maxWorkers },
      ...{ hiddenChecks, testReports, allowFailing, passes, requireNewTest, strict, judgeAgent, judgeModel },
      configFiles: configFiles(project, env),
      keepAwake: config.keepAwake,
      settings: config,
      limits: toLimits(config.limits),
      nesting: nestingOf(config, env),
    },
    profile: async (request, registry) => {
      if (configError) throw configError;
      return resolveProfile(request, { config, registry, root: project.root, env });
    },
  });
  return { runtime, plugins, config, configError, cwd, options };
}
