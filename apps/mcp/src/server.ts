import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { messageOf } from "@dogged/errors";
import {
  type ChatTool,
  chatTools,
  type DoggedOptions,
  errorData,
  inputJsonSchema,
  isWorker,
  openDogged,
  preferAgent,
  projectTools,
} from "@dogged/sdk";
import {
  type CallToolRequest,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { callerOf } from "./caller.js";
import { type Mailbox, openMailbox } from "./mailbox.js";

declare const DOGGED_VERSION: string;

export interface ServerOptions extends DoggedOptions {
  readonly chat?: string | undefined;
  readonly waitMs?: number | undefined;
  onWarning(message: string): void;
}

const INSTRUCTIONS =
  "Dogged keeps a background agent working until checks that Dogged runs itself pass. Start with dogged_goal or " +
  "dogged_run, then call dogged_wait for the result; do not poll. News of your other runs comes with the next result " +
  "of any of these tools. Approve a step only when the user has said so.";

function describe(tool: ChatTool): Tool {
  const { name, description, readOnly } = tool;
  return { name, description, inputSchema: inputJsonSchema(tool), annotations: { readOnlyHint: readOnly } };
}

/** `close` releases the waits, and lets the other calls finish. */
export function createChatServer(options: ServerOptions): { server: Server; close(): Promise<void> } {
  const { env = process.env, waitMs, onWarning } = options;
  const isOffered = !isWorker(env);
  const server = new Server(
    { name: "dogged", version: DOGGED_VERSION },
    { capabilities: { tools: {}, logging: {} }, ...(isOffered && { instructions: INSTRUCTIONS }) },
  );
  const connection = { id: randomUUID(), env, chat: options.chat };
  const closing = new AbortController();
  const calls = new Set<Promise<unknown>>();
  let mailbox: Mailbox | undefined;

  function progressOf({ mcpReq }: ServerContext): ((message: string) => void) | undefined {
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken === undefined) return undefined;
    let progress = 0;
    return (message) => {
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: "notifications/progress", params }).catch((error) => onWarning(messageOf(error)));
    };
  }

  async function call({ params }: CallToolRequest, extra: ServerContext): Promise<CallToolResult> {
    const client = server.getClientVersion()?.name;
    const { chat, requestScope, agent } = callerOf({ ...connection, client }, params._meta);
    // Opened for each call, as the config may have changed.
    const dogged = isOffered ? await openDogged(options) : undefined;
    const tool = dogged && chatTools(dogged).find(({ name }) => name === params.name);
    if (!dogged || !tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    const signal = AbortSignal.any([extra.mcpReq.signal, closing.signal]);
    const prepareGoal = agent ? preferAgent(dogged, agent) : undefined;
    const context = { dogged, chat, requestScope, signal, waitMs, prepareGoal, onProgress: progressOf(extra) };
    const { text, data, isError = false } = await tool.call(params.arguments, context);
    mailbox ??= openMailbox(dogged, ({ text }) =>
      server.sendLoggingMessage({ level: "notice", logger: "dogged", data: text }),
    );
    const notices = signal.aborted ? [] : await mailbox.collect(chat);
    // Not `structuredContent`: Codex and Claude Code would show the model that in place of the text.
    return {
      content: [text, ...notices].map((text) => ({ type: "text", text })),
      isError,
      _meta: { "dogged/data": data },
    };
  }

  server.onerror = (error): void => onWarning(messageOf(error));
  server.setRequestHandler("tools/list", async () => ({
    tools: isOffered ? (await projectTools(options)).map(describe) : [],
  }));
  server.setRequestHandler("tools/call", (request, extra) => {
    const result = call(request, extra).catch((thrown: unknown): CallToolResult => {
      if (thrown instanceof ProtocolError) throw thrown;
      const { code, message, hint } = errorData(thrown);
      return { content: [{ type: "text", text: `${code}: ${message}\n${hint}` }], isError: true };
    });
    calls.add(result);
    return result.finally(() => calls.delete(result));
  });

  return {
    server,
    async close(): Promise<void> {
      closing.abort();
      // The SDK starts a handler, and sends its answer, a few ticks late.
      await setImmediate();
      await Promise.allSettled(calls);
      await setImmediate();
      await mailbox?.close();
      await server.close();
    },
  };
}
