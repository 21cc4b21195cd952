import { loadRoles, opencodeSessionDriver, roleNamed } from "@dogged/agents";
import { DoggedError } from "@dogged/errors";
import type { ChatContext, Dogged, GoalInput } from "@dogged/sdk";
import { type Voice, voiceOf } from "../host/shapes.js";
import type { Service, Setting } from "../service.js";
import { runOfWorker } from "../turn/worker-session.js";
import { chatId, labelsFor } from "./labels.js";

const meansOpencode = (agent: string | undefined): boolean =>
  agent === undefined || agent === "opencode" || agent === opencodeSessionDriver.name;

/** A goal works in a child session, with the chat's model, unless the call, its role or the config chooses otherwise. */
async function withWorker(goal: GoalInput, { config, runtime }: Dogged, worker: Voice): Promise<GoalInput> {
  const role = goal.role === undefined ? undefined : roleNamed(await loadRoles(runtime.host.project.root), goal.role);
  if (!meansOpencode(goal.agent ?? role?.agent ?? config.agent)) return goal;
  const layers = meansOpencode(role?.modelFor) ? [role, config] : [config];
  const chosen = layers.find((layer) => layer?.model !== undefined && meansOpencode(layer.agent))?.model;
  const model = goal.model ?? chosen ?? config.agents?.opencode?.model ?? worker.model;
  // Only a program of its own can be kept from what the role denies.
  return { ...goal, agent: role?.toolLimits?.required.length ? "opencode" : opencodeSessionDriver.name, model };
}

async function assertAgent({ host, directory }: Setting, agent: string | undefined): Promise<void> {
  const known = agent === undefined ? undefined : await host.agents(directory);
  if (agent === undefined || known?.includes(agent)) return;
  throw new DoggedError("unknown-agent", `OpenCode has no agent "${agent}".`, {
    hint: `Set the plugin's defaultAgent to one of ${known?.join(", ")}.`,
  });
}

/** What a chat tool needs to act for a session. Throws for a worker's session and for those below it. */
export async function chatContext(
  setting: Setting,
  service: Service,
  sessionID: string | undefined,
): Promise<ChatContext> {
  const { host, directory } = setting;
  const { options } = service;
  const session = sessionID ? await host.session({ sessionID, directory }) : undefined;
  if (session && (await host.lineage({ sessionID: session.id, directory })).some(runOfWorker)) {
    throw new DoggedError("not-for-workers", "A run's worker may not start or steer runs.", {
      hint: "Ask for a person instead: call dogged_block_goal.",
    });
  }
  const voice = session ? voiceOf(session) : { agent: undefined, model: undefined, variant: undefined };
  const worker = { ...voice, agent: options.defaultAgent ?? voice.agent };
  const dogged = await service.open();
  return {
    dogged,
    chat: session && chatId(session.id),
    labels: labelsFor(directory, worker),
    async prepareGoal(goal): Promise<GoalInput> {
      await assertAgent(setting, options.defaultAgent);
      const checks = goal.checks?.length || goal.readOnly ? goal.checks : options.defaultChecks;
      return withWorker({ ...goal, checks }, dogged, worker);
    },
  };
}
