import { opencodeSessionDriver } from "@dogged/agents";
import { DoggedError } from "@dogged/errors";
import type { GoalInput, OwnerContext } from "@dogged/sdk";
import { type Voice, voiceOf } from "../host/shapes.js";
import type { Options } from "../options.js";
import type { Service, Setting } from "../service.js";
import { runOfWorker } from "../turn/worker-session.js";
import { chatId, labelsFor } from "./labels.js";

/** A goal works in a child session, with the chat's model, unless it names an agent or a role's model of its own. */
function withDefaults(goal: GoalInput, worker: Voice, { defaultChecks }: Options): GoalInput {
  const { agent = opencodeSessionDriver.name } = goal;
  const inherits = agent === opencodeSessionDriver.name && goal.role === undefined;
  return {
    ...goal,
    agent,
    model: goal.model ?? (inherits ? worker.model : undefined),
    checks: goal.checks?.length || goal.readOnly ? goal.checks : defaultChecks,
  };
}

async function assertAgent({ host, directory }: Setting, agent: string | undefined): Promise<void> {
  const known = agent === undefined ? undefined : await host.agents(directory);
  if (agent === undefined || known?.includes(agent)) return;
  throw new DoggedError("unknown-agent", `OpenCode has no agent "${agent}".`, {
    hint: `Set the plugin's defaultAgent to one of ${known?.join(", ")}.`,
  });
}

/** What an owner tool needs to act for a session. Throws for a worker's session and for those below it. */
export async function ownerContext(
  setting: Setting,
  service: Service,
  sessionID: string | undefined,
): Promise<OwnerContext> {
  const { host, lineage, directory } = setting;
  const { options } = service;
  const session = sessionID ? await host.session({ sessionID, directory }) : undefined;
  if (session && (await lineage.of({ sessionID: session.id, directory })).some(runOfWorker)) {
    throw new DoggedError("not-for-workers", "A run's worker may not start or steer runs.", {
      hint: "Ask for a person instead: call dogged_block_goal.",
    });
  }
  const voice = session ? voiceOf(session) : { agent: undefined, model: undefined, variant: undefined };
  const worker = { ...voice, agent: options.defaultAgent ?? voice.agent };
  return {
    dogged: await service.open(),
    chat: session && chatId(session.id),
    labels: labelsFor(directory, worker),
    async prepareGoal(goal): Promise<GoalInput> {
      await assertAgent(setting, options.defaultAgent);
      return withDefaults(goal, worker, options);
    },
  };
}
