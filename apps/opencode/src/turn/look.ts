import type { SessionTicket } from "@dogged/agents";
import { messageOf } from "@dogged/errors";
import type { Address, Host } from "../host/client.js";
import type { Message } from "../host/shapes.js";
import { generationOf, isHostMade, isOpenCall, threadOf } from "./thread.js";
import type { Observation } from "./tracker.js";
import type { Assignment } from "./worker-session.js";

const FIRST_PAGE = 32;
const ALL = 100_000;

const isPrompt = (message: Message): boolean => message.info.role === "user" && !isHostMade(message);

/** The session's latest messages, back to this prompt or to an earlier one of Dogged's. */
async function recentMessages(host: Host, address: Address, ticket: SessionTicket): Promise<Message[] | undefined> {
  const isStart = (message: Message): boolean =>
    message.info.id === ticket.messageId || (generationOf(message) ?? Infinity) < ticket.generation;
  for (let limit = FIRST_PAGE; ; limit *= 8) {
    const messages = await host.messages(address, limit);
    if (!messages || messages.length < limit || messages.some(isStart)) return messages;
  }
}

/** The replies of the subagents that `replies` called, and of theirs. One that is called again has older ones too. */
async function subagentReplies(host: Host, directory: string, replies: readonly Message[]): Promise<Message[]> {
  const since = replies[0]?.info.time.created ?? 0;
  const found = [...replies];
  const sessions = new Set<string>();
  for (const { parts } of found) {
    for (const { tool, state } of parts) {
      const sessionID = state?.metadata?.sessionId;
      if (tool !== "task" || typeof sessionID !== "string" || sessions.has(sessionID)) continue;
      sessions.add(sessionID);
      const messages = (await host.messages({ sessionID, directory }, ALL)) ?? [];
      found.push(...messages.filter(({ info }) => info.role === "assistant" && (info.time.created ?? since) >= since));
    }
  }
  return found.slice(replies.length);
}

function fingerprintOf(messages: readonly Message[]): string {
  const { info, parts = [] } = messages.at(-1) ?? {};
  return JSON.stringify([info?.id, info?.time, parts.map(({ text, state }) => [text?.length, state?.status])]);
}

/** Asks the host how a worker's session stands. It never rejects. */
export async function look(
  host: Host,
  { ticket, directory }: Assignment,
  session: string | undefined,
): Promise<Observation> {
  const isBelow = async (sessionID: string): Promise<boolean> =>
    sessionID === session || (await host.lineage({ sessionID, directory })).some(({ id }) => id === session);
  async function ofFamily<Item>(items: readonly Item[], idOf: (item: Item) => string): Promise<Item[]> {
    const below = await Promise.all(items.map((item) => isBelow(idOf(item))));
    return items.filter((_item, index) => below[index]);
  }
  try {
    const statuses = await host.statuses(directory);
    const messages = session && (await recentMessages(host, { sessionID: session, directory }, ticket));
    if (!messages) return { type: "no-session" };
    const working = Object.keys(statuses).filter((id) => statuses[id]?.type !== "idle");
    const busy = await ofFamily(working, (id) => id);
    const asking = busy.length > 0 ? await host.permissions(directory) : [];
    const thread = threadOf(messages, ticket);
    const replies = thread?.replies ?? [];
    // Not at every look while the worker alone is busy: reading them all takes long.
    const below = busy.length === 1 && busy[0] === session ? [] : await subagentReplies(host, directory, replies);
    const asks = [...replies, ...below].some(({ parts }) =>
      parts.some((at) => at.tool === "question" && isOpenCall(at)),
    );
    const latest = messages.findLast(isPrompt);
    return {
      type: "session",
      busy,
      retrying: busy.map((id) => statuses[id]).find((status) => status?.type === "retry"),
      permissions: await ofFamily(asking, ({ sessionID }) => sessionID),
      questions: await ofFamily(asks ? await host.questions(directory) : [], ({ sessionID }) => sessionID),
      thread,
      subagentReplies: below,
      leftOver: ((latest && generationOf(latest)) ?? Infinity) < ticket.generation,
      fingerprint: fingerprintOf(messages),
    };
  } catch (error) {
    return { type: "failed", why: messageOf(error) };
  }
}
