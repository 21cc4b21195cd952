import { DoggedError } from "@dogged/errors";
import { type Clock, consultPresence, systemClock } from "@dogged/system";
import { advanceStep } from "../branch/advance-step.js";
import { commitStep } from "../branch/commit-step.js";
import { moveOntoStep } from "../branch/move-onto-step.js";
import type { Environment } from "../contracts/driver.js";
import type { ExecutorKind } from "../contracts/executor.js";
import type { Defaults, Host } from "../contracts/host.js";
import type { RuntimePlugin } from "../contracts/plugin.js";
import type { Profile, ProfileRequest } from "../contracts/profile.js";
import type { Project } from "../contracts/project.js";
import type { Registry } from "../contracts/registry.js";
import { createLocalExecutor } from "../executor/index.js";
import { rewindStep } from "../history/rewind.js";
import { timerStep } from "../step/timer.js";
import { presenceDirectory } from "../store/paths.js";
import { projectRedactor } from "../store/secret-args.js";
import { agentStep } from "../task/agent-step.js";
import { baselineStep } from "../task/baseline-step.js";
import { childStep } from "../task/child-step.js";
import { commandStep } from "../task/command-step.js";
import { deadLetterStep } from "../task/dead-letter.js";
import { snapshotStep } from "../task/snapshot-step.js";
import { verdictStep } from "../task/verdict-step.js";
import { recheckStep } from "../verify/recheck-step.js";
import { worktreeMergeStep } from "../worktree/merge-step.js";
import { worktreeOpenStep } from "../worktree/open-step.js";
import { worktreeRemoveStep } from "../worktree/remove-step.js";
import { abilitiesOf } from "./abilities.js";
import { createRegistry } from "./registry.js";

export interface RuntimeOptions {
  /** From `findProject`. */
  readonly project: Project;
  readonly plugins: readonly RuntimePlugin[];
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

const local: ExecutorKind = { name: "local", abilities: { wrapsLaunches: true }, create: createLocalExecutor };

const stepTypes = [
  timerStep,
  agentStep,
  commandStep,
  childStep,
  deadLetterStep,
  snapshotStep,
  rewindStep,
  baselineStep,
  verdictStep,
  recheckStep,
  worktreeOpenStep,
  worktreeMergeStep,
  worktreeRemoveStep,
  commitStep,
  moveOntoStep,
  advanceStep,
];

async function plainProfile(request: ProfileRequest, registry: Registry): Promise<Profile> {
  const { agentCmd: command, agent = command && "command", model, systemPrompt } = request;
  if (!agent || request.role || request.skills?.length) {
    const message = "This runtime knows agents by their driver alone, with no roles or skills.";
    const hint = "Give `agent` or `agentCmd`, or pass `profile` to createRuntime.";
    throw new DoggedError("missing-agent", message, { hint });
  }
  const choice = { name: agent, driver: registry.driver(agent).name, model, command };
  return { agent: choice, fallbacks: [], systemPrompt, skills: [], warnings: [] };
}

export function createHost(options: RuntimeOptions): Host {
  const { project, env = process.env, clock = systemClock, defaults = {}, profile = plainProfile } = options;
  const { onWarning = (message: string): void => process.emitWarning(message) } = options;
  const registry = createRegistry([{ name: "core", stepTypes, executors: [local] }, ...options.plugins]);
  consultPresence(presenceDirectory(project.home));
  const redact = projectRedactor(project, env);
  return {
    project,
    registry,
    env,
    clock,
    defaults,
    executorAbilities: abilitiesOf(local),
    redact,
    profile: (request) => profile(request, registry),
    warn: (message) => onWarning(redact(message)),
  };
}
