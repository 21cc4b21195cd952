import { builtInTools, type ChatTool, type DoggedOptions, inputJsonSchema, isWorker, projectTools } from "@dogged/sdk";
import { Chat } from "./chat.js";
import { registerCommands } from "./commands.js";
import type { Pi, PiContext, PiToolResult } from "./pi.js";

const said = (text: string): PiToolResult["content"] => [{ type: "text", text }];

/** pi calls this once for each session, with no options. */
export default function dogged(pi: Pi, options: DoggedOptions = {}): void {
  if (isWorker(options.env ?? process.env)) return;
  // In pi's single-file build, the running program is not Node.
  const runner = { node: process.versions.bun ? "node" : undefined };
  let chat: Chat | undefined;
  const chatOf = (context: PiContext): Chat => {
    chat ??= new Chat(pi, context, { runner, ...options });
    return chat;
  };

  pi.on("session_start", async (_event, context) => {
    await chat?.close();
    chat = undefined;
    // Listing a plugin's tools runs its code.
    if (context.isProjectTrusted?.() ?? true) (await projectTools({ ...options, cwd: context.cwd })).forEach(offer);
    await chatOf(context).start();
  });
  pi.on("session_shutdown", () => chat?.close());
  pi.on("turn_start", () => chat?.beginTurn());
  pi.on("agent_settled", () => void chat?.check());
  pi.on("input", ({ streamingBehavior }) => {
    if (streamingBehavior === "steer") chat?.releaseWaits();
  });

  const offered = new Map<string, string>();
  /** A plugin may also add to the options of a built-in tool, which is then registered again. */
  function offer(tool: ChatTool): void {
    const { name, description, readOnly } = tool;
    const parameters = inputJsonSchema(tool);
    if (offered.get(name) === JSON.stringify(parameters)) return;
    offered.set(name, JSON.stringify(parameters));
    pi.registerTool({
      ...{ name, description, label: `Dogged ${name.replace("dogged_", "")}` },
      parameters,
      annotations: { readOnlyHint: readOnly },
      async execute(_callId, args, signal, onUpdate, context): Promise<PiToolResult> {
        const onProgress = (line: string): void => onUpdate?.({ content: said(line), details: {} });
        const { text, data, isError } = await chatOf(context).callForModel(name, args, { signal, onProgress });
        return { content: said(text), details: data, isError };
      },
    });
  }
  for (const tool of builtInTools) offer(tool);
  registerCommands(pi, chatOf);
}
