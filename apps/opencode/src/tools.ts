import { type ChatResult, type ChatTool, errorData } from "@dogged/sdk";
import { z } from "zod";
import { chatContext } from "./chat/context.js";
import type { Service, Setting } from "./service.js";
import { runningTurns } from "./turn/dispatcher.js";
import { toolsOfTicket, WORKER_TOOLS } from "./turn/worker-tools.js";

/** As much of OpenCode's tool context as is used. */
export interface ToolContext {
  readonly sessionID?: string | undefined;
  readonly abort?: AbortSignal | undefined;
  metadata?(update: { title: string }): void;
  /** Applies the user's permission rules, and rejects if they or the user refuse. */
  ask?(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

/** OpenCode shows a tool that throws as failed, and gives the model the message. */
export interface HostTool {
  readonly description: string;
  readonly args: z.ZodRawShape;
  execute(args: unknown, context: ToolContext): Promise<string>;
}

export type CallChatTool = (tool: ChatTool, args: unknown, context: ToolContext) => Promise<ChatResult>;

/** Calls chat tools for a session. Like them, it never rejects. */
export function chatToolCaller(setting: Setting, started: () => Promise<Service>): CallChatTool {
  return async (tool, args, { sessionID, abort: signal, metadata }) => {
    try {
      const service = await started();
      const context = await chatContext(setting, service, sessionID);
      const result = await tool.call(args, { ...context, signal, onProgress: (title) => void metadata?.({ title }) });
      if (sessionID && !tool.readOnly && !result.isError)
        await service.chatLeases.take(sessionID, { userIsHere: true });
      return result;
    } catch (thrown) {
      const error = errorData(thrown);
      return { text: `${error.code}: ${error.message}\n${error.hint}`, data: { error }, isError: true };
    }
  };
}

const argsSchema = z.record(z.string(), z.unknown()).catch({});

/** OpenCode leaves it to a plugin's tool to ask. The rules for `bash` hold for each shell command among its arguments. */
async function askPermission(
  { name, readOnly, shellFields = [] }: ChatTool,
  given: unknown,
  context: ToolContext,
): Promise<void> {
  const args = argsSchema.parse(given);
  if (!readOnly) await context.ask?.({ permission: name, patterns: ["*"], always: ["*"], metadata: args });
  const valueAt = (path: string): unknown =>
    path.split(".").reduce<unknown>((at, key) => argsSchema.parse(at)[key], args);
  for (const command of shellFields.flatMap(valueAt).filter((value) => typeof value === "string")) {
    await context.ask?.({ permission: "bash", patterns: [command], always: [command], metadata: { command } });
  }
}

async function callWorkerTool(name: string, args: unknown, { sessionID }: ToolContext): Promise<string> {
  const turn = [...runningTurns].find(({ session, withdrawn }) => sessionID && session === sessionID && !withdrawn);
  const tool = turn && toolsOfTicket(turn.assignment.ticket).find((offered) => offered.name === name);
  if (!tool) throw new Error(`${name} is only for a goal's worker, during its turn. Nothing was changed.`);
  const { ok, text } = await tool.call(args);
  if (!ok) throw new Error(text);
  return text;
}

/** OpenCode has one list of tools for all sessions. Permission rules hide each from those that it is not for. */
export function hostTools(tools: readonly ChatTool[], callTool: CallChatTool): Record<string, HostTool> {
  const forChats = tools.map((tool): [string, HostTool] => [
    tool.name,
    {
      description: tool.description,
      args: tool.input.shape,
      async execute(args, context): Promise<string> {
        await askPermission(tool, args, context);
        const { text, isError } = await callTool(tool, args, context);
        if (isError) throw new Error(text);
        return text;
      },
    },
  ]);
  const forWorkers = WORKER_TOOLS.map(({ name, description, input }): [string, HostTool] => [
    name,
    { description, args: input.shape, execute: (args, context) => callWorkerTool(name, args, context) },
  ]);
  return Object.fromEntries([...forChats, ...forWorkers]);
}
