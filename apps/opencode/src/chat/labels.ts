import type { RunView } from "@dogged/core";
import { chatOf } from "@dogged/sdk";
import type { Address } from "../host/client.js";
import type { Voice } from "../host/shapes.js";

/** The session that started a run, and the voice that was chosen for the run's workers when it started. */
export interface Chat extends Address {
  readonly worker: Voice;
}

const PREFIX = "opencode:";

export const chatId = (sessionID: string): string => PREFIX + sessionID;
export const isOpencodeChat = (chat: string): boolean => chat.startsWith(PREFIX);

/** What a run must keep for any later OpenCode to carry on with it. */
export function labelsFor(directory: string, worker: Voice): Record<string, string> {
  const given = Object.entries({ directory, ...worker }).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [`opencode.${name}`, String(value)]));
}

export function chatOfRun(run: RunView): Chat | undefined {
  const chat = chatOf(run);
  if (chat === undefined || !isOpencodeChat(chat)) return undefined;
  const label = (name: string): string | undefined => run.labels[`opencode.${name}`];
  return {
    sessionID: chat.slice(PREFIX.length),
    directory: label("directory") ?? run.workspace,
    worker: { agent: label("agent"), model: label("model"), variant: label("variant") },
  };
}
