import { mayHavePlugins } from "../config/files.js";
import { openDogged, operations } from "../dogged.js";
import { mayCall } from "../offer/fields.js";
import type { Operation } from "../operation.js";
import type { DoggedOptions } from "../session.js";
import { operationTool } from "./operation-tool.js";
import { listTool, logsTool } from "./read-tools.js";
import type { ChatTool } from "./tool.js";
import { waitTool } from "./wait-tool.js";

/** What a host offers to its chats, with the tools of the project's plugins. Offer none where `isWorker(env)`. */
export function chatTools(dogged: { readonly operations: readonly Operation[] }): ChatTool[] {
  const offered = dogged.operations.filter((operation) => mayCall(operation, "chat"));
  return [...offered.map(operationTool), listTool, logsTool, waitTool];
}

/** The tools of the built-in operations alone. */
export const builtInTools: readonly ChatTool[] = /* @__PURE__ */ (() =>
  chatTools({ operations: Object.values(operations) }))();

/** The tools to list when a host starts. The project is opened only if it may have plugins. */
export async function projectTools(options: DoggedOptions): Promise<readonly ChatTool[]> {
  return options.plugins || (await mayHavePlugins(options)) ? chatTools(await openDogged(options)) : builtInTools;
}
