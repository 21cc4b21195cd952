import type { AgentRequest, Conversation } from "@dogged/core";

/** The session that a request goes on in, and the generation of its prompt. */
export function placeOf({ conversation }: AgentRequest): { session: string | undefined; generation: number } {
  const [, session, latest = 0] = /^(.+)#(\d+)$/.exec(conversation?.id ?? "") ?? [];
  return { session, generation: Number(latest) + 1 };
}

export function conversationAt(session: string, generation: number): Conversation {
  return { id: `${session}#${generation}` };
}
