import type { Environment } from "@dogged/core";
import { builtInTools, type ChatTool, errorData, isWorker } from "@dogged/sdk";
import type { Clock } from "@dogged/system";
import { GOAL_COMMAND, goalCommand } from "./chat/command.js";
import { connect, type PluginClient } from "./host/client.js";
import { sessionEventOf } from "./host/events.js";
import { type Service, type Setting, startService } from "./service.js";
import { chatToolCaller, type HostTool, hostTools } from "./tools.js";
import { runningTurns } from "./turn/dispatcher.js";
import { runOfWorker } from "./turn/worker-session.js";
import { WORKER_TOOLS } from "./turn/worker-tools.js";

export interface PluginInput {
  readonly client: PluginClient;
  readonly directory: string;
}

interface HostConfig {
  command?: Record<string, unknown>;
  permission?: string | Record<string, unknown>;
}

/** The hooks of OpenCode that the plugin uses. */
export interface Hooks {
  readonly tool: Record<string, HostTool>;
  config(config: HostConfig): Promise<void>;
  event(input: { event: unknown }): Promise<void>;
  "command.execute.before"(
    input: { command: string; sessionID: string; arguments: string },
    output: { parts: { type: string; text?: string }[] },
  ): Promise<void>;
  "shell.env"(input: { sessionID?: string }, output: { env: Record<string, string> }): Promise<void>;
  "experimental.session.compacting"(input: { sessionID: string }, output: { context: string[] }): Promise<void>;
  dispose(): Promise<void>;
}

const KEEP_THE_GOAL =
  "This session works on a goal for Dogged. Keep in the summary, word for word: the objective, the checks, the " +
  "output of any rejected claim, and how to end the turn.";

/** `undefined` in an OpenCode that a step of a run started: that one is a worker, and has its tools already. */
export function loadPlugin(
  { client, directory }: PluginInput,
  options: unknown,
  { env, clock, tools = builtInTools }: { env: Environment; clock: Clock; tools?: readonly ChatTool[] },
): Hooks | undefined {
  if (isWorker(env)) return undefined;
  const host = connect(client, clock);
  const warned = new Set<string>();
  function warn(message: string): void {
    if (warned.has(message)) return;
    warned.add(message);
    // With the host failing there is nobody to tell, so the next occasion may try again.
    host.warn(message).catch(() => warned.delete(message));
  }
  const setting: Setting = { host, directory, env, clock, warn };

  // OpenCode ignores a plugin that throws, and answers none of its calls while it loads. So the start is not awaited,
  // and whatever stops it is what each tool says, after another try.
  let service = startService(setting, options);
  service.catch((thrown: unknown) => warn(`${errorData(thrown).message} ${errorData(thrown).hint}`));
  const callTool = chatToolCaller(setting, (): Promise<Service> => {
    service = service.catch(() => startService(setting, options));
    return service;
  });
  const runAbove = async (sessionID: string): Promise<string | undefined> =>
    (await host.lineage({ sessionID, directory })).map(runOfWorker).find(Boolean);
  let ownsCommand = false;

  return {
    tool: hostTools(tools, callTool),
    async config(config): Promise<void> {
      const { command = {}, permission = {} } = config;
      ownsCommand = command.goal === undefined || command.goal === GOAL_COMMAND;
      config.command = { goal: GOAL_COMMAND, ...command };
      const hidden = Object.fromEntries(WORKER_TOOLS.map(({ name }) => [name, "deny"]));
      const own = typeof permission === "string" ? { "*": permission } : permission;
      // Later rules win, and an approval is a person's to give unless the user's rules say otherwise.
      config.permission = { ...(!("dogged_approve" in own) && { dogged_approve: "ask" }), ...own, ...hidden };
    },
    async event({ event }): Promise<void> {
      const heard = runningTurns.size > 0 && sessionEventOf(event);
      if (heard) for (const runner of runningTurns) runner.hear(heard);
    },
    async "command.execute.before"({ command, sessionID, arguments: words }, { parts }): Promise<void> {
      if (command !== "goal" || !ownsCommand) return;
      const text = await goalCommand(words, sessionID, callTool);
      parts.splice(0, Infinity, { type: "text", text }, ...parts.filter(({ type }) => type !== "text"));
    },
    async "shell.env"({ sessionID }, output): Promise<void> {
      // It is how the `dogged` command knows a worker, and refuses it what only a person may do.
      const run = sessionID && (await runAbove(sessionID));
      if (run) output.env.DOGGED_RUN_ID = run;
    },
    async "experimental.session.compacting"({ sessionID }, { context }): Promise<void> {
      if ([...runningTurns].some(({ session }) => session === sessionID)) context.push(KEEP_THE_GOAL);
    },
    async dispose(): Promise<void> {
      // The instance is about to abort its sessions, which is not the user's interrupt.
      for (const runner of runningTurns) if (runner.assignment.directory === directory) runner.leave();
      const [started] = await Promise.allSettled([service]);
      if (started.status === "fulfilled") await started.value.close();
    },
  };
}
