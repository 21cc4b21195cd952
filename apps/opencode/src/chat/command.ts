import { builtInTools } from "@dogged/sdk";
import type { CallChatTool } from "../tools.js";

export const GOAL_COMMAND = {
  description: "Work on an objective until its checks pass; or status, logs, pause, resume, nudge, cancel",
  template: "$ARGUMENTS",
};

/** A verb alone, or with a run's id. Anything else is an objective, even one that starts with such a word. */
const STEERING = /^(list|status|logs|pause|resume|nudge|cancel)(?:\s+(last|[\w.]*[-\d][\w.-]*))?$/;

function startInstruction(objective: string): string {
  return [
    "Start a Dogged goal with dogged_goal, and do not do the work yourself.",
    "The worker cannot see this chat, so add to the objective what it needs from here.",
    "Give as `checks` the commands that the user names. If none is named, leave them out to use the project's; " +
      "if it has none, choose commands that pass only when the work is done.",
    "Then tell the user the run's id and its checks, and end your turn. You will be told when it ends.",
    `\nThe objective:\n${objective}`,
  ].join("\n");
}

/** What `/goal` puts into the chat. Steering is done here, so it does not depend on the model. */
export async function goalCommand(words: string, sessionID: string, callTool: CallChatTool): Promise<string> {
  const [, verb, id] = STEERING.exec(words.trim() || "list") ?? [];
  const tool = builtInTools.find(({ name }) => name === `dogged_${verb}`);
  if (!tool) return startInstruction(words.trim());
  const { text } = await callTool(tool, id === undefined ? {} : { id }, { sessionID });
  return `/goal ${verb}\n\n${text}\n\nThat is Dogged's answer, and the user has read it. Call no tool; reply in one line.`;
}
