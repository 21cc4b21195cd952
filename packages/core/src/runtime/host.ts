import { DoggedError } from "@dogged/errors";
import { type Clock, systemClock } from "@dogged/system";
import type { Environment } from "../agent/driver.js";
import type { Profile, ProfileRequest } from "../agent/profile.js";
import { createLocalExecutor } from "../executor/index.js";
import type { Defaults, Host } from "../plugin/host.js";
import type { Plugin } from "../plugin/plugin.js";
import { createRegistry, type Registry } from "../plugin/registry.js";
import { timerStep } from "../step/timer.js";
import type { Project } from "../store/project.js";
import { taskStepTypes } from "../task/step-types.js";
import { createRedactor, type Redactor } from "../text/redact.js";

export interface RuntimeOptions {
  /** From `findProject`. */
  readonly project: Project;
  readonly plugins: readonly Plugin[];
  /** What agents and commands inherit. Default: this process's. */
  readonly env?: Environment | undefined;
  readonly clock?: Clock | undefined;
  readonly defaults?: Defaults | undefined;
  /** `DOGGED_MAX_WORKERS` overrides it. */
  readonly maxWorkers?: unknown;
  /** Default: `agent` names a driver, and there are no roles or skills. */
  readonly profile?: ((request: ProfileRequest, registry: Registry) => Promise<Profile>) | undefined;
  /** Default: `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

const corePlugin: Plugin = {
  name: "core",
  stepTypes: [timerStep, ...taskStepTypes],
  executors: [{ name: "local", create: createLocalExecutor }],
};

async function plainProfile(request: ProfileRequest, registry: Registry): Promise<Profile> {
  const { agentCmd: command, agent = command && "command", model, systemPrompt } = request;
  if (!agent || request.role || request.skills?.length) {
    throw new DoggedError(
      "missing-agent",
      "This runtime knows agents by their driver alone, with no roles or skills.",
      {
        hint: "Give `agent` or `agentCmd`, or pass `profile` to createRuntime.",
      },
    );
  }
  const choice = { name: agent, driver: registry.driver(agent).name, model, command };
  return { agent: choice, fallbacks: [], systemPrompt, skills: [], warnings: [] };
}

export function createHost(options: RuntimeOptions): Host {
  const { project, env = process.env, clock = systemClock, defaults = {}, profile = plainProfile } = options;
  const { onWarning = (message: string): void => process.emitWarning(message) } = options;
  const registry = createRegistry([corePlugin, ...options.plugins]);
  let redactor: Redactor | undefined;
  const redact = (text: string): string => {
    redactor ??= createRedactor(env);
    return redactor(text);
  };
  return {
    project,
    registry,
    env,
    clock,
    defaults,
    redact,
    profile: (request) => profile(request, registry),
    warn: (message) => onWarning(redact(message)),
  };
}
