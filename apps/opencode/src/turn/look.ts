import type { SessionTicket } from "@dogged/agents";
import { messageOf } from "@dogged/errors";
import type { Address, Host } from "../host/client.js";
import type { Message } from "../host/shapes.js";
import { generationOf, isHostMade, threadOf } from "./thread.js";
import type { Observation } from "./tracker.js";
import type { Assignment } from "./worker-session.js";

const FIRST_PAGE = 32;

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
    const latest = messages.findLast(isPrompt);
    return {
      type: "session",
      busy,
      retrying: statuses[session]?.type === "retry" ? statuses[session].message : undefined,
      permissions: await ofFamily(asking, ({ sessionID }) => sessionID),
      thread: threadOf(messages, ticket),
      leftOver: ((latest && generationOf(latest)) ?? Infinity) < ticket.generation,
      fingerprint: fingerprintOf(messages),
    };
  } catch (error) {
    return { type: "failed", why: messageOf(error) };
  }
}
